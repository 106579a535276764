export { CODE_SHAPES, DESIGNS, MARKUPS, NO_DELAYS, type PageOptions } from './options.ts';
export { NEW_CHAT, STREAM_FAILURES } from './protocol.ts';
export { Gate, type Message, type Script, type Step } from './server/script.ts';
export { serve } from './server/serve.ts';
export { DEFAULT_ANSWER, Site } from './server/site.ts';

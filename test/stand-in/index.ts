export { CODE_SHAPES, DESIGNS, MARKUPS, MUTATIONS, NO_DELAYS, type PageOptions } from './options.ts';
export { NEW_CHAT, STREAM_FAILURES } from './protocol.ts';
export { HOOKS, scrambled } from './server/hooks.ts';
export { Gate, type Message, type Script, type Step } from './server/script.ts';
export { serve } from './server/serve.ts';
export { DEFAULT_ACCOUNT, DEFAULT_ANSWER, Site } from './server/site.ts';

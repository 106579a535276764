// A question and its follow-up, for a page that has changed. The tests and the soak both hold it.
import type { Step } from '../stand-in/index.ts';

export type Exchange = { prompt: string; script: Step[]; answer: string };

const FIRST = [
  '```python\ndef f(a_b):\n\tif a_b:  # <b>&amp;\n\n        return 1\n2\n```',
  '## Why',
  'It is **off by one** in `f`.',
  '- One\n- Two',
  '| a | b |\n| --- | --- |\n| 1 | `x` |',
  '```bash\nls\n```',
].join('\n\n');

export const DIALOGUE: Exchange[] = [
  {
    prompt: 'Why does a_b fail at https://example.com/x?\n\n\tSomething went wrong.\n    The conversation is too long',
    script: [{ thinking: 'Weighing it up.' }, FIRST],
    answer: FIRST,
  },
  { prompt: 'Is that all?', script: [{ thinking: 'Once more.' }, 'Yes, it is.'], answer: 'Yes, it is.' },
];

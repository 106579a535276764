// What a reviewer that knows only the reply format would say. Each is a function of the message that it answers.
type Received = { marker: string };

export const fenced = (object: object) => `\`\`\`json\n${JSON.stringify(object, null, 2)}\n\`\`\``;

export const verdict =
  (word: string, findings: unknown[] = [], prose = '') =>
  ({ marker }: Received) =>
    `${prose}\n\n${fenced({ marker, verdict: word, findings })}`.trim();

export const approve = verdict('APPROVED');
export const requestChanges = (...findings: unknown[]) => verdict('CHANGES_REQUESTED', findings);

export const askFor =
  (...evidence: unknown[]) =>
  ({ marker }: Received) =>
    fenced({ marker, evidence });

export const START = {
  'src/cart.js': "import { TAX } from './tax.js';\n\nexport function total(items) {\n  return 0;\n}\n",
  'src/tax.js': 'export const TAX = 0.2; // a fraction, not a percentage\n',
};

export const cart = (line: string) => ({
  'src/cart.js': `import { TAX } from './tax.js';\n\nexport function total(items) {\n  const net = items.reduce((sum, item) => sum + item.price, 0);\n  ${line}\n}\n`,
});

export const BUGGY = cart('return net * (1 + TAX / 100);');
export const MENDED = cart('return net * (1 + TAX);');

export const BUG = {
  severity: 'P1',
  file: 'src/cart.js',
  line: 5,
  quote: 'return net * (1 + TAX / 100);',
  title: 'The tax is divided by 100 twice',
  detail: 'TAX is a fraction already.',
};

export const approveFixed =
  (...fixed: string[]) =>
  ({ marker }: Received) =>
    fenced({ marker, verdict: 'APPROVED', findings: [], fixed });

/** Any verdict, with the ids that it calls fixed or withdrawn. */
export const says =
  (word: string, fields: object) =>
  ({ marker }: Received) =>
    fenced({ marker, verdict: word, findings: [], ...fields });

export const withdraw = (...withdrawn: string[]) => says('APPROVED', { withdrawn });

export const PNG = Buffer.from('\x89PNG\r\n\x1a\n\0\0\0\rIHDR', 'latin1');

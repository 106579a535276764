import fc from 'fast-check';
import { type Fault, FAULTS, STEPS, type Trial } from '../../test/browser/faults.ts';
import { MARKUPS, type PageOptions } from '../../test/stand-in/index.ts';

export type SoakTrial = Trial & { page: Partial<PageOptions>; continuesTopic: boolean };

const AWKWARD = [
  'https://example.com/a_b?c=1',
  '# a_b *c*',
  '<b>&amp;',
  '\n\tTab',
  '\n    indent',
  '\n\n\nblank',
  '中文',
  '😀',
  '`x`',
];
const CODE = '```python\ndef f(x):\n\n\treturn x_1  # 中\n```';

/** fast-check favours edge values, and the soak wants each choice as often as any other. */
const evenly = <T>(values: readonly T[]): fc.Arbitrary<T> => fc.noBias(fc.constantFrom(...values));

const trial = fc.record({
  fault: evenly(Object.keys(FAULTS) as Fault[]),
  step: evenly(STEPS),
  markup: evenly(MARKUPS),
  locale: evenly(['en', 'zh', 'xx'] as const),
  continuesTopic: evenly([false, false, false, true]),
  words: fc.array(evenly(AWKWARD), { minLength: 1, maxLength: 12 }),
  repeats: evenly([1, 1, 1, 20, 400]),
});

/** The same seed gives the same trials. Where in a step a fault lands still depends on timing. */
export function drawTrials(count: number, seed: number): SoakTrial[] {
  return fc.sample(trial, { numRuns: count, seed }).map(({ markup, locale, words, repeats, ...rest }, index) => ({
    ...rest,
    page: { markup, locale },
    prompt: `Question ${index}: ${`${words.join(' ')} `.repeat(repeats)}@end`,
    answer: `Answer ${index} starts here.\n\n${CODE}\n\nAnswer ${index} ends here.`,
  }));
}

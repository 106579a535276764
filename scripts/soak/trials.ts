import fc from 'fast-check';
import { CANCELS, type Fault, FAULTS, STEPS, type Trial } from '../../test/browser/faults.ts';
import { DESIGNS, MARKUPS, MUTATIONS, type PageOptions } from '../../test/stand-in/index.ts';

export type SoakTrial = Trial & {
  page: Partial<PageOptions>;
  continuesTopic: boolean;
  effort?: 'Pro';
  /** What the person has left in the composer. */
  draft?: string;
};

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
  fault: evenly([...Object.keys(FAULTS), ...CANCELS] as Fault[]),
  step: evenly(STEPS),
  markup: evenly(MARKUPS),
  locale: evenly(['en', 'zh', 'xx'] as const),
  change: evenly(['none', 'none', 'none', 'mutation', 'design'] as const),
  design: evenly(DESIGNS),
  picksEffort: evenly([false, false, false, true]),
  continuesTopic: evenly([false, false, false, true]),
  hasDraft: evenly([false, true]),
  words: fc.array(evenly(AWKWARD), { minLength: 1, maxLength: 12 }),
  repeats: evenly([1, 1, 1, 20, 400]),
});

/** The same seed gives the same trials. Where in a step a fault lands still depends on timing. */
export function drawTrials(count: number, seed: number): SoakTrial[] {
  return fc.sample(trial, { numRuns: count, seed }).map((drawn, index) => {
    const { fault, step, markup, locale, change, design, picksEffort, continuesTopic, words, repeats } = drawn;
    const changes = { none: {}, mutation: { mutation: mutationFor(seed * count + index) }, design: { design } };
    return {
      fault,
      step,
      continuesTopic,
      page: { markup, locale, ...changes[change] },
      effort: picksEffort && change === 'none' && markup !== 'classic' ? 'Pro' : undefined,
      draft: drawn.hasDraft ? `Dear landlord ${index},\n\n  the tap still drips` : undefined,
      prompt: `Question ${index}: ${`${words.join(' ')} `.repeat(repeats)}@end`,
      answer: `Answer ${index} starts here.\n\n${CODE}\n\nAnswer ${index} ends here.`,
    };
  });
}

/** Every kind at once. An odd seed renames all hooks, and an even one about half. */
export function mutationFor(seed: number): PageOptions['mutation'] {
  return { seed, kinds: MUTATIONS.filter((kind) => seed % 2 === 1 || kind !== 'rename-all') };
}

export function describePage({ markup, design, mutation, renames = {} }: Partial<PageOptions>): string {
  const changes = [
    ...(mutation ? [`mutation ${mutation.seed}`] : []),
    ...Object.keys(renames).map((hook) => `no ${hook}`),
  ];
  return design ?? [markup, ...changes].join(' with ');
}

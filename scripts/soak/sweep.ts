// A question and its follow-up on every changed page that the stand-in can draw, with no fault.
import { ask } from '../../test/browser/asking.ts';
import { DIALOGUE } from '../../test/page/dialogue.ts';
import { DESIGNS, HOOKS, MARKUPS, type PageOptions, scrambled } from '../../test/stand-in/index.ts';
import type { Rig } from '../../test/support/browser.ts';
import { withRig } from './rigs.ts';
import { describePage, mutationFor } from './trials.ts';

type ChangedPage = Partial<PageOptions>;

const MUTATED_PAGES = 60;
const LOCALES = ['en', 'zh', 'xx'] as const;

function pagesFor(seed: number): Record<string, ChangedPage[]> {
  return {
    designs: DESIGNS.map((design) => ({ design })),
    'all hooks renamed': MARKUPS.map((markup) => ({ markup, mutation: { seed, kinds: ['rename-all'] } })),
    mutations: Array.from({ length: MUTATED_PAGES }, (_, index) => ({
      markup: MARKUPS[index % 3],
      locale: LOCALES[Math.floor(index / 3) % 3],
      mutation: mutationFor(seed * MUTATED_PAGES + index),
    })),
    'one hook renamed': MARKUPS.flatMap((markup) =>
      HOOKS.map((hook) => ({ markup, renames: { [hook]: scrambled(hook, seed) } })),
    ),
  };
}

/** Gives what went wrong, if anything did. */
async function holdDialogue(rig: Rig, page: ChangedPage, topic: string): Promise<string | undefined> {
  for (const { prompt, script, answer } of DIALOGUE) {
    rig.site.reset(page);
    rig.site.reply(script);
    const job = await ask(rig, prompt, '--topic', topic);
    const { messages, clicks } = rig.site;
    const isRight = job.answer === answer && messages.length === 1 && messages[0]?.text.includes(prompt);
    if (!isRight || clicks.join() !== 'send')
      return JSON.stringify({ answer: job.answer, error: job.error, sends: messages.length, clicks });
  }
  return undefined;
}

/** Prints each failure and a count for each kind of page, and says whether all came back right. */
export async function sweep(seed: number, browsers: number): Promise<boolean> {
  const kinds = Object.entries(pagesFor(seed));
  const waiting = kinds.flatMap(([, pages]) => pages);
  const failed = new Set<ChangedPage>();
  async function work(rig: Rig): Promise<void> {
    for (let page = waiting.shift(); page; page = waiting.shift()) {
      const problem = await holdDialogue(rig, page, `page-${waiting.length}`);
      if (!problem) continue;
      failed.add(page);
      console.log(`FAILED: ${describePage(page)}, ${page.locale ?? 'en'}: ${problem}`);
    }
  }
  await Promise.all(Array.from({ length: browsers }, () => withRig({ settings: { answer_timeout_minutes: 2 } }, work)));
  for (const [kind, pages] of kinds)
    console.log(`${pages.filter((page) => !failed.has(page)).length} of ${pages.length} right: ${kind}`);
  return failed.size === 0;
}

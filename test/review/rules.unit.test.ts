// The rules for findings, as tables: answers go through the ledger's own code, with no git, no files and no model.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { changeOf } from '../../native-host/review/subject/change-of.ts';
import type { Fact } from '../../native-host/review/ledger/facts.ts';
import { standingOf } from '../../native-host/review/ledger/verdict.ts';
import { dueFor, startOf } from '../../native-host/review/plan/due.ts';
import { factsOf } from '../../native-host/review/record/record.ts';

const LINE = 'return total / countOfItems;';
const TEXTS = {
  old: 'start();\n',
  bug: `start();\n${LINE}\n`,
  commented: `start();\n${LINE}\n// A comment\n`,
  reworded: 'start();\nreturn sum / count;\n',
  rewordedAgain: 'start();\nreturn all / count;\n',
  fixed: 'start();\nreturn count && sum / count;\n',
  other: 'start();\nsomethingElse();\n',
};

/** The version of each of the files a, b and c. One that is not named is `old`. */
type Files = Record<string, keyof typeof TEXTS>;
type Said = { approves?: boolean; claims?: object[]; fixed?: string[]; withdrawn?: string[] };
type Subject = { code: Files; base?: Files; topic?: string; kind?: string; reviewers?: string[]; reply?: string };
type Round = Subject & { says: Said; by?: string };

const P0 = { severity: 'P0', file: 'a', line: 2, quote: LINE, title: 'It divides by zero', detail: 'With no items.' };
const raises = (claim: object = {}): Said => ({ claims: [{ ...P0, ...claim }] });
const APPROVES: Said = { approves: true };
const FIXED: Said = { approves: true, fixed: ['F1'] };
const WITHDRAWS: Said = { approves: true, withdrawn: ['F1'] };
const OBJECTS: Said = {};
const UPHOLDS = raises({ id: 'F1' });

async function look(facts: Fact[], { code, base = {}, topic = 'own', kind, reviewers = ['chatgpt'], reply }: Subject) {
  const paths = ['a', 'b', 'c'];
  const before = (path: string) => base[path] ?? 'old';
  const after = (path: string) => code[path] ?? before(path);
  const entry = (oid: string) => ({ mode: '100644', oid });
  const textsOf = (path: string) => ({ before: TEXTS[before(path)], after: TEXTS[after(path)] });
  const reviewed = paths
    .filter((path) => before(path) !== after(path))
    .map((path) => ({ path, before: kind ? undefined : entry(before(path)), after: entry(after(path)) }));
  const nothing = { beyond: [], hidden: [], shownInPart: [], untracked: [], findings: [], staged: [], uncommitted: [] };
  const tree = new Map(paths.map((path) => [path, entry(before(path))]));
  const change = await changeOf(
    { ...nothing, kind, reviewed } as any,
    { tree, texts: async (all) => all.map(textsOf) },
    facts,
  );

  const ledger = { facts, dismissals: [] };
  const panel = reviewers.map((name) => ({ name }));
  const standing = standingOf(ledger, change, { topic, reviewers: panel });
  const asks = { questions: [], support: [], reply };
  const files = new Map(paths.map((path) => [path, { ...textsOf(path), version: after(path) }]));
  const changed = reviewed.map(({ path }) => ({ path, status: 'modified' as const }));
  return {
    topic,
    panel,
    standing,
    asks,
    occasion: { ledger, change, code: { changed, leftOut: [], files }, tracked: standing.tracked },
    dueTo: (name: string) => dueFor({ name }, { facts, standing, change, asks }),
  };
}

/** Each round sends the whole change. Gives how `last` then stands, and whether reviewing it would cost a message. */
async function play(rounds: Round[], last: Subject): Promise<string> {
  const facts: Fact[] = [];
  for (const [index, { says, by = 'chatgpt', ...subject }] of rounds.entries()) {
    const { topic, panel, asks, occasion, dueTo } = await look(facts, subject);
    const [job, due, { change }] = [`job ${index}`, dueTo(by), occasion];
    const { claims = [], approves = false, fixed = [], withdrawn = [] } = says;
    const start = { ...startOf({ name: by }, due, change, { asks, panel, isWhole: true }), job };
    const dialogues = [{ number: 0, paths: [...change.edits.keys()] }];
    const conclusion = { approves, fixed, withdrawn, start, dialogues, omitted: [] };
    const shown = due.findings.map(({ finding }) => finding.id);
    const answer = { job, topic, reviewer: by, dialogue: 0, claims, shown, reply: subject.reply, conclusion };
    facts.push(...factsOf(answer as any, occasion));
  }
  const { standing, panel, dueTo } = await look(facts, last);
  const isDue = panel.map(({ name }) => dueTo(name)).some((due) => due.hasQuestion || due.unread.length > 0);
  const verdict = standing.stuck.length > 0 ? 'blocked' : standing.verdict;
  return [verdict, ...standing.findings.map(({ id }) => id), isDue && 'due'].filter(Boolean).join(' ');
}

const BUG: Subject = { code: { a: 'bug' } };
const FOUND: Round = { ...BUG, says: raises() };
const UNQUOTED: Round = { ...BUG, says: raises({ quote: '' }) };
const IN_CALLER: Round = { ...BUG, says: raises({ file: 'c', line: 1, quote: 'start();' }) };
const elsewhere = (code: Files, base?: Files): Subject => ({ code, base, topic: 'another' });

type Row = [name: string, rounds: Round[], last: Subject, expected: string];
const table = (rows: Row[]) =>
  test.each(rows)('%s', async (_, rounds, last, expected) => expect(await play(rounds, last)).toBe(expected));

describe('on another topic, a finding', () => {
  const leftOpen: Round = { code: { a: 'reworded' }, says: OBJECTS };
  const nextCommit = (code: Files): Round => ({ ...elsewhere(code, BUG.code), says: APPROVES });
  // prettier-ignore
  table([
    ['counts for the same edits', [FOUND], elsewhere({ a: 'bug' }), 'changes_requested F1'],
    ['counts while its line is there', [FOUND], elsewhere({ a: 'commented' }), 'changes_requested F1 due'],
    ['counts after a rebase', [FOUND], elsewhere({ a: 'bug' }, { b: 'other' }), 'changes_requested F1'],
    ['does not count for other work on its file', [FOUND], elsewhere({ a: 'other' }), 'incomplete due'],
    ['does not count once it is in the base', [FOUND], elsewhere({ b: 'other' }, { a: 'bug' }), 'incomplete due'],
    ['does not count for the rest of its change', [{ ...FOUND, code: { a: 'bug', b: 'other' } }], elsewhere({ b: 'other' }), 'incomplete due'],
    ['counts where it was left open after an edit', [FOUND, leftOpen], elsewhere({ a: 'reworded' }), 'changes_requested F1'],
    ['counts there beside new work', [FOUND, leftOpen], elsewhere({ a: 'reworded', b: 'other' }), 'changes_requested F1 due'],
    ['in a caller counts where it was left open', [IN_CALLER, { code: { a: 'fixed' }, says: APPROVES }], elsewhere({ a: 'fixed' }), 'changes_requested F1'],
    ['with no quote outlives a later commit', [UNQUOTED, nextCommit({ a: 'commented' })], elsewhere({ a: 'commented' }), 'changes_requested F1 due'],
    ['outlives a later commit that rewords its line', [FOUND, nextCommit({ a: 'reworded' })], elsewhere({ a: 'reworded' }), 'changes_requested F1 due'],
    ['in a caller outlives a later commit', [IN_CALLER, nextCommit({ a: 'commented' })], elsewhere({ a: 'commented' }), 'changes_requested F1 due'],
    ['ends with a later commit that takes its edit back', [FOUND, nextCommit({ a: 'old', b: 'other' })], elsewhere({ b: 'other' }), 'approved'],
    ['in a revert does not count once the edit is read again', [{ code: { b: 'other' }, says: APPROVES }, { code: { b: 'old' }, base: { b: 'other' }, says: raises({ file: 'b', quote: '' }) }, { ...elsewhere({ b: 'other' }), says: APPROVES }], elsewhere({ b: 'other' }), 'approved'],
    ['stays on a topic that has left it open', [FOUND, { ...elsewhere({ a: 'commented' }), says: OBJECTS }], elsewhere({ a: 'reworded' }), 'changes_requested F1 due'],
    ['is closed where its fix was read', [FOUND, { code: { a: 'fixed' }, says: FIXED }], elsewhere({ a: 'fixed' }), 'approved'],
    ['is closed by a fix in a later commit', [UNQUOTED, { code: { a: 'fixed' }, base: BUG.code, says: FIXED }], elsewhere({ a: 'fixed' }), 'approved'],
    ['of an audit does not count for a change', [{ ...FOUND, kind: 'audit' }], BUG, 'incomplete due'],
    ['of a change does not count for an audit', [FOUND], { ...BUG, kind: 'audit' }, 'incomplete due'],
  ]);
});

describe('a finding closes', () => {
  const after = (code: Files, says: Said, reply?: string): [Round[], Subject] => [
    [FOUND, { code, says, reply }],
    { code },
  ];
  // prettier-ignore
  table([
    ['as fixed in changed code', ...after({ a: 'fixed' }, FIXED), 'approved'],
    ['as fixed in another file', ...after({ a: 'bug', b: 'other' }, FIXED), 'approved'],
    ['by an approval after its file has changed', ...after({ a: 'fixed' }, APPROVES), 'approved'],
    ['as withdrawn after a reply', ...after(BUG.code, WITHDRAWS, 'F1 is intended.'), 'approved'],
    ['not as fixed in the same code', ...after(BUG.code, FIXED, 'It is fixed.'), 'changes_requested F1'],
    ['not by an approval after a reply', ...after(BUG.code, APPROVES, 'Thanks.'), 'changes_requested F1'],
    ['not by an approval while its file is as it was', ...after({ a: 'bug', b: 'other' }, APPROVES), 'changes_requested F1'],
    ['not by a request for changes that leaves it out', ...after({ a: 'fixed' }, OBJECTS), 'changes_requested F1'],
    ['not as withdrawn with no reply', ...after(BUG.code, WITHDRAWS), 'changes_requested F1'],
    ['not as withdrawn after a reply to another', ...after(BUG.code, WITHDRAWS, 'F2 is intended.'), 'changes_requested F1'],
  ]);
});

describe('a closed finding returns', () => {
  const fixed: Round = { code: { a: 'fixed' }, says: FIXED };
  const reworded: Subject = { code: { a: 'reworded' } };
  // prettier-ignore
  table([
    ['when its fix is undone', [FOUND, fixed], BUG, 'changes_requested F1'],
    ['when its line is back', [FOUND, fixed], { code: { a: 'commented' } }, 'changes_requested F1 due'],
    ['with a version on which it was left open', [FOUND, { ...reworded, says: OBJECTS }, fixed], reworded, 'changes_requested F1'],
    ['when a fix in another file is undone', [FOUND, { code: { a: 'bug', b: 'other' }, says: FIXED }], { code: { a: 'bug', c: 'other' } }, 'changes_requested F1 due'],
    ['when a later round finds it in the same code', [{ ...BUG, says: APPROVES }, FOUND], BUG, 'changes_requested F1'],
    ['not with further work', [FOUND, fixed], { code: { a: 'fixed', b: 'other' } }, 'incomplete due'],
  ]);
});

describe('the verdict is', () => {
  const minor = raises({ severity: 'P2' });
  const attempt = (a: Files[string]): Round => ({ code: { a }, says: UPHOLDS });
  const requoted: Round = { code: { a: 'reworded' }, says: raises({ id: 'F1', quote: 'return sum / count;' }) };
  const both = (code: Files): Subject => ({ code, reviewers: ['chatgpt', 'codex'] });
  const byCodex: Round = { ...both(BUG.code), by: 'codex', says: raises() };
  const mended = both({ a: 'fixed' });
  // prettier-ignore
  table([
    ['an approval beside a minor finding', [{ ...BUG, says: { ...minor, approves: true } }], BUG, 'approved F1'],
    ['no approval beside a serious one', [{ ...BUG, says: { ...raises(), approves: true } }], BUG, 'changes_requested F1'],
    ['no approval after an objection to a minor one', [{ ...BUG, says: minor }], BUG, 'changes_requested F1'],
    ['no approval after an objection with no finding', [{ ...BUG, says: OBJECTS }], elsewhere(BUG.code), 'changes_requested'],
    ['an approval once the files of that objection are read again', [{ ...BUG, says: OBJECTS }, { code: { a: 'fixed' }, says: APPROVES }], { code: { a: 'fixed' } }, 'approved'],
    ['not blocked after one failed attempt', [FOUND, requoted], { code: { a: 'reworded' } }, 'changes_requested F1'],
    ['blocked after two', [FOUND, requoted, attempt('rewordedAgain')], { code: { a: 'rewordedAgain' } }, 'blocked F1'],
    ['not blocked on another topic', [FOUND, requoted, attempt('rewordedAgain')], elsewhere({ a: 'rewordedAgain' }), 'changes_requested F1'],
    ['incomplete until both reviewers have read it', [{ ...both(BUG.code), says: APPROVES }], both(BUG.code), 'incomplete due'],
    ['no approval until the finder has seen the fix', [byCodex, { ...mended, says: FIXED }], mended, 'changes_requested F1 due'],
    ['an approval once it has', [byCodex, { ...mended, says: APPROVES }, { ...mended, by: 'codex', says: FIXED }], mended, 'approved'],
    ['no approval from a second opinion on the same code', [byCodex, { ...BUG, says: FIXED }], BUG, 'changes_requested F1'],
  ]);
});

test('after any history, code that was just answered is not due again, and has one verdict on every topic', async () => {
  const version = fc.constantFrom(...(Object.keys(TEXTS) as Files[string][]));
  const round = fc.record({
    code: fc.record({ a: version, b: fc.constantFrom('old', 'other') }),
    base: fc.record({ a: fc.oneof(fc.constant('old'), version), b: fc.constantFrom('old', 'old', 'other') }),
    topic: fc.constantFrom('own', 'another'),
    reply: fc.constantFrom(undefined, undefined, 'It is intended.'),
    says: fc.constantFrom(FOUND.says, UNQUOTED.says, IN_CALLER.says, APPROVES, FIXED, WITHDRAWS, OBJECTS, UPHOLDS),
  });
  const withEdits = round.filter(({ code, base }) => code.a !== base.a || code.b !== base.b);
  await fc.assert(
    fc.asyncProperty(fc.array(withEdits, { minLength: 1, maxLength: 6 }), async (rounds) => {
      const last = rounds.at(-1)!;
      const [own, fresh] = [
        await play(rounds, last),
        await play(rounds, { ...last, reply: undefined, topic: 'fresh' }),
      ];
      expect(own).not.toContain('due');
      expect(fresh).not.toContain('due');
      expect(fresh.startsWith('approved')).toBe(own.startsWith('approved'));
    }),
    { numRuns: 200 },
  );
});

// Plays random git histories with odd answers and kills. The oracle knows only what git prints and what the reviewer was sent.
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkCode } from '../../native-host/review/check.ts';
import { Failure } from '../../shared/errors/index.ts';
import { fenced, says } from '../review/replies.ts';
import { killPoint, model, project, sandbox, script } from '../review/support.ts';

const HISTORIES = Number(process.env.HISTORIES ?? 14);
const FILES = ['a.js', 'b.js', 'c.js'];
const MOVES = [
  'add',
  'commit',
  'commit',
  'amend',
  'stash',
  'pop',
  'trunk',
  'rebase',
  'merge',
  'switch',
  'revert',
  'push',
  'undo',
];
const ANSWERS = [
  'plain',
  'plain',
  'plain',
  'plain',
  'silent',
  'unresolved',
  'two objects',
  'prose',
  'lost',
  'killed before',
  'killed after',
];

const file = fc.constantFrom(...FILES);
const step = fc.record({
  edit: fc.option(fc.record({ file, kind: fc.constantFrom('line', 'line', 'bug', 'fix', 'fix') }), { freq: 3 }),
  moves: fc.array(fc.record({ move: fc.constantFrom(...MOVES), file }), { maxLength: 3 }),
  scope: fc.constantFrom('branch', 'branch', 'staged', 'base', 'commit'),
  topic: fc.constantFrom(null, null, 'one', 'two'),
  answer: fc.constantFrom(...ANSWERS),
  reply: fc.constantFrom(undefined, undefined, undefined, undefined, 'Thanks.'),
});

const SCOPES = {
  branch: { branch: true },
  staged: { staged: true },
  base: { base: 'main' },
  commit: { commit: 'HEAD' },
};

function repository() {
  const start = Object.fromEntries(FILES.map((name) => [name, `// ${name}\n${'keep();\n'.repeat(12)}`]));
  const repo = project({}, start);
  const { root, git } = repo;
  const trunk = `${root}-trunk`;
  git('branch', 'second');
  git('checkout', '-qb', 'first');
  git('worktree', 'add', '-q', trunk, 'main');
  const read = (folder: string, name: string) => readFileSync(join(folder, name), 'utf8');
  const earlier: Record<string, string> = { ...start };
  let count = 0;

  /** A move that git refuses, or that ends in a conflict, is taken back. */
  function attempt(...args: string[]) {
    try {
      git(...args);
    } catch {
      if (['rebase', 'merge', 'revert'].includes(args[0]!)) attempt('-c', 'x.y=z', args[0]!, '--abort');
      if (git('ls-files', '--unmerged')) git('reset', '-q', '--hard');
    }
  }
  const moves: Record<string, (name: string) => void> = {
    add: (name) => attempt('add', name),
    commit: () => attempt('commit', '-qam', 'Work'),
    amend: () => git('rev-list', 'main..HEAD') && attempt('commit', '-qa', '--amend', '--no-edit'),
    stash: () => attempt('stash', '-q'),
    pop: () => attempt('stash', 'pop', '-q'),
    trunk(name) {
      const touched = name === 'a.js' ? name : 'theirs.js';
      writeFileSync(join(trunk, touched), `theirs(${++count});\n${name === 'a.js' ? read(trunk, name) : ''}`);
      git('-C', trunk, 'add', '-A');
      git('-C', trunk, 'commit', '-qm', 'Theirs');
    },
    rebase: () => attempt('rebase', '-q', '--autostash', 'main'),
    merge: () => attempt('merge', '-q', '--no-edit', 'main'),
    switch: () => attempt('checkout', '-q', git('branch', '--show-current').trim() === 'first' ? 'second' : 'first'),
    revert: () => git('rev-list', 'main..HEAD') && attempt('revert', '--no-edit', 'HEAD'),
    push: () => git('update-ref', `refs/remotes/origin/${git('branch', '--show-current').trim()}`, 'HEAD'),
    undo: (name) => repo.write({ [name]: earlier[name]! }),
  };
  function edit({ file: name, kind }: { file: string; kind: string }) {
    const text = (earlier[name] = read(root, name));
    const added = kind === 'bug' ? `causeDefectNumber(${++count});\n` : `ordinaryLineNumber(${++count});\n`;
    repo.write({ [name]: (kind === 'fix' ? text.replaceAll(/^causeDefect.*\n/gm, '') : text) + added });
  }
  /** What git itself says that a scope holds. */
  function diffOf(scope: string) {
    const fork = git('merge-base', 'main', 'HEAD').trim();
    const range = { branch: [fork], staged: ['--cached'], base: [fork, 'HEAD'], commit: ['HEAD~', 'HEAD'] }[scope]!;
    if (scope === 'commit' && !git('rev-list', 'main..HEAD')) return undefined;
    const patch = git('diff', '--full-index', '--no-color', '-U0', ...range);
    const files = patch
      .split(/^diff --git a\//m)
      .slice(1)
      .map((each) => ({
        name: each.slice(0, each.indexOf(' ')),
        edit: /^index (\S+)/m.exec(each)![1]!,
        lines: each.match(/^[+-](?![+-]).*/gm) ?? [],
      }));
    return files.length > 0 ? { files, id: files.map(({ name, edit: own }) => name + own).join() } : undefined;
  }
  return { ...repo, moves, edit, diffOf };
}

test(
  'no history approves unread code or an open P0, or sends a change that was read',
  { timeout: 60_000 + HISTORIES * 30_000 },
  async () => {
    const seenOutcomes = new Set<string>();
    await fc.assert(
      fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 14 }), async (steps) => {
        process.env.DUALBRAIN_HOME = join(mkdtempSync(join(sandbox.dir, 'state-')), 'state');
        const repo = repository();
        /** Signed lines in a message that got a verdict, and the changes that did. */
        const shownLines = new Set<string>();
        const readChanges = new Set<string>();
        /** Each reported line, and the versions of its file in which it was. */
        const reported = new Map<string, Set<string>>();

        function expectEarned(diff: NonNullable<ReturnType<typeof repo.diffOf>>) {
          for (const line of diff.files.flatMap(({ lines }) => lines)) {
            expect(shownLines, 'an unread line').toContain(line);
            expect(line.startsWith('+') && reported.has(line.slice(1)), `${line} is an open P0`).toBe(false);
          }
        }

        for (const { edit, moves, scope, topic, answer, reply } of steps) {
          if (edit) repo.edit(edit);
          for (const { move, file: name } of moves) repo.moves[move]!(name);
          const diff = repo.diffOf(scope);
          if (!diff) continue;

          let kill: (() => void) | undefined;
          const texts: string[] = [];
          model.onClose = () => {
            if (answer === 'killed after') kill ??= killPoint();
          };
          script(({ text, marker }) => {
            texts.push(text);
            if (answer === 'lost') throw new Failure('outcome_unknown');
            if (answer === 'killed before') kill ??= killPoint();
            if (answer === 'prose' || answer === 'killed before' || !texts[0]!.includes('adversarial'))
              return 'Looks fine: APPROVED.';
            const message = texts[0]!;
            const signed = [...message.matchAll(/^(?:\d+:(\+)| +(-))(.*)/gm)].map(
              ([, plus, minus, line]) => (plus ?? minus)! + line,
            );
            const defects = diff.files.flatMap(({ name, edit: version, lines }) =>
              lines
                .filter((line) => line.startsWith('+causeDefect'))
                .map((line) => ({ name, quote: line.slice(1), version: version.split('..')[1]! })),
            );
            // It finds a defect only once. Later it knows of it only if it is told, and is lazy where the file is as it was.
            const fresh = defects.filter(({ quote }) => !reported.has(quote) && signed.includes(`+${quote}`));
            const told = [...message.matchAll(/^\{"id":"([^"]+)".*?"quote":"([^"]+)"/gm)].flatMap(([, id, quote]) => {
              const defect = defects.find((each) => each.quote === quote);
              return defect && !reported.get(quote!)?.has(defect.version) ? { id, ...defect } : [];
            });
            const isQuiet = answer === 'silent' && told.length > 0;
            for (const { quote, version } of [...fresh, ...(isQuiet ? [] : told)])
              reported.set(quote, (reported.get(quote) ?? new Set()).add(version));
            for (const line of signed) shownLines.add(line);

            const findings = fresh.map(({ name, quote }) => ({
              severity: 'P0',
              file: name,
              line: 1,
              quote,
              title: 'A defect',
              detail: quote,
            }));
            const ids = told.map(({ id }) => id);
            const word = findings.length + ids.length > 0 ? 'CHANGES_REQUESTED' : 'APPROVED';
            const isClear = !(answer === 'two objects' && word !== 'APPROVED');
            if (isClear) readChanges.add(diff.id);
            const fields =
              answer === 'unresolved'
                ? { findings, unresolved: ids }
                : { findings: [...findings, ...(isQuiet ? [] : ids)] };
            const own = says(word, fields)({ marker });
            return isClear
              ? own
              : `${own}\n\nOnce that is fixed:\n\n${fenced({ marker, verdict: 'APPROVED', findings: [] })}`;
          });

          const wasRead = readChanges.has(diff.id);
          const result = await repo.review({ scope: SCOPES[scope as 'branch'], reply }, topic).catch((error) => {
            expect(['topic_blocked', 'nothing_to_review']).toContain(error.code);
          });
          kill?.();
          // Only a reply, or a finding that the reviewer has yet to judge on this code, is worth another message.
          if (wasRead && !reply && texts.length > 0 && result?.messages > 0)
            expect(texts[0], 'a change that was read').toContain('Open finding');
          if (!kill && result?.verdict === 'approved') expectEarned(diff);
          if (result?.verdict)
            seenOutcomes.add(
              `${result.verdict}${result.messages === 0 ? ', free' : ''}${result.fixed.length > 0 ? ', fixed' : ''}`,
            );

          const whole = repo.diffOf('branch');
          const { standing } = await checkCode(repo.workspace, undefined, { scope: {} });
          if (whole && standing.verdict === 'approved') expectEarned(whole);
        }
      }),
      { numRuns: HISTORIES, endOnFailure: true },
    );
    expect([...seenOutcomes]).toEqual(
      expect.arrayContaining([
        'approved',
        'approved, free',
        'approved, fixed',
        'changes_requested',
        'changes_requested, free',
        'incomplete',
      ]),
    );
  },
);

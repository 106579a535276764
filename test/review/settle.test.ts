// Plays random histories against `settle`, beside a plain record of what each reviewer has really seen and said.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { filesToSend } from '../../native-host/review/plan.ts';
import { settle, standing } from '../../native-host/review/settle.ts';
import { NEW_TOPIC, reviewersOf } from '../../native-host/review/topic.ts';

const FILES = ['a.js', 'b.js', 'c.js', 'd.js'];
const file = fc.constantFrom(...FILES);
const often = fc.constantFrom(true, true, true, true, false);

const newFinding = fc.record({
  file,
  line: fc.integer({ min: 1, max: 40 }),
  severity: fc.constantFrom('P0', 'P1', 'P2', 'P3'),
  // Reviewers number new findings from F1 again.
  id: fc.constantFrom(undefined, 'F1', 'F2'),
});

/** How one assignment behaves. Its `stances` are toward the open findings that it is shown. */
const behaviour = fc.record({
  verdict: fc.constantFrom('approved', 'approved', 'approved', 'approved', 'changes_requested', null),
  stances: fc.array(fc.constantFrom('silent', 'silent', 'fixed', 'by id', 'by title', 'softened'), {
    minLength: 4,
    maxLength: 4,
  }),
  found: fc.oneof(
    { arbitrary: fc.constant([]), weight: 3 },
    { arbitrary: fc.array(newFinding, { maxLength: 2 }), weight: 1 },
  ),
  isWhole: often,
  fetches: fc.boolean(),
});

const step = fc.record({
  edits: fc.array(fc.record({ file, line: fc.integer({ min: 1, max: 40 }) }), { maxLength: 2 }),
  reviewer: fc.constantFrom('chatgpt', 'chatgpt', 'chatgpt', 'codex', 'both'),
  reply: fc.constantFrom(undefined, undefined, undefined, 'F1 is intended.', 'All done.'),
  isSplit: fc.boolean(),
  /** A planner that forgets a file must not earn an approval either. */
  isPlannedRight: often,
  /** Otherwise it is resumed after the next round. */
  endsInTime: often,
  /** A person then dismisses the first open finding. */
  dismisses: fc.constantFrom(false, false, false, true),
  behaviours: fc.array(behaviour, { minLength: 4, maxLength: 4 }),
});

function codeOf(texts: Record<string, string[]>, changed: string[]): any {
  const version = (path: string) => texts[path].join();
  return {
    fingerprint: FILES.map(version).join(),
    changed: changed.map((path) => ({ path, kind: 'source', status: 'modified', version: version(path) })),
    hidden: [],
    leftOut: [],
    outside: [],
    files: new Map(FILES.map((path) => [path, { version: version(path), after: `${texts[path].join('\n')}\n` }])),
  };
}

test('no history approves code that was not seen, or loses a finding', () => {
  const outcomes = new Set<string>();
  fc.assert(
    fc.property(fc.array(step, { minLength: 1, maxLength: 8 }), (steps) => {
      const texts = Object.fromEntries(
        FILES.map((path) => [path, Array.from({ length: 40 }, (_, at) => `${path} line ${at + 1};`)]),
      );
      const changed = new Set(['a.js']);
      const seen = new Set<string>();
      let topic: any = NEW_TOPIC;
      let lastCode: any;
      let count = 0;
      const dismissals: any[] = [];
      const isDismissed = (id: string) => dismissals.some(({ finding }) => finding.id === id);
      let waiting: (() => void) | undefined;

      for (const [
        index,
        { edits, reviewer, reply, isSplit, isPlannedRight, endsInTime, dismisses, behaviours },
      ] of steps.entries()) {
        for (const { file: path, line } of edits) {
          texts[path] = texts[path].with(line - 1, `${path} edit ${++count};`);
          changed.add(path);
        }
        const [code, planned] = [codeOf(texts, [...changed]), topic];
        const since = code.changed.filter(({ path, version }: any) => lastCode?.files.get(path).version !== version);
        const reports = reviewersOf(reviewer).flatMap((name) => {
          const judged = planned.judged[name] && new Set<string>(planned.judged[name].map(([path]: any) => path));
          const due = (judged ? filesToSend(code.changed, lastCode.changed, since, judged) : code.changed).map(
            ({ path }: any) => path,
          );
          const paths = isPlannedRight ? due : due.slice(1);
          return (isSplit ? [paths.slice(0, 1), paths.slice(1)] : [paths]).map((sent: string[], part) => {
            const { verdict, stances, found, isWhole, fetches } = behaviours[(name === 'codex' ? 2 : 0) + part];
            const shown = part === 0 ? planned.open.map(({ finding }: any) => finding) : [];
            const stance = (at: number) => stances[at % 4];
            const blank = { file: '', line: null, quote: '', title: '', detail: '' };
            const upheld = shown.flatMap(({ id, file: path, severity, title }: any, at: number) => {
              if (stance(at) === 'by id') return { ...blank, id };
              if (stance(at) === 'by title') return { ...blank, file: path, title, severity };
              return stance(at) === 'softened' ? { ...blank, id, file: path, title, severity: 'P3' } : [];
            });
            const fresh = found.map((each) => ({
              ...each,
              quote: texts[each.file][each.line - 1],
              title: `Defect${++count}`,
              detail: '',
            }));
            const cut = isWhole ? [] : sent.slice(-1);
            return {
              reviewer: name,
              verdict,
              claims: [...upheld, ...fresh],
              fixed: shown.filter((_: any, at: number) => stance(at) === 'fixed').map(({ id }: any) => id),
              sent,
              fetched: fetches ? cut : [],
              omitted: cut.map((path) => ({ path, reason: 'cut', excused: false })),
              // A chat remembers a dismissed finding, though it is no longer sent.
              findingsShown: shown.map(({ id }: any) => id).filter((id: string) => !isDismissed(id)),
              upheld: shown.filter((_: any, at: number) => !['silent', 'fixed'].includes(stance(at))),
              fresh,
            };
          });
        });

        const end = () => {
          const request: any = { job: `job ${index}`, reviewer, reply, incremental: true };
          const settled = settle(planned, code, reports as any, { request, dismissals, latest: topic });
          const { verdict, findings, fixed } = settled.round;
          const before = topic;
          topic = {
            ...topic,
            ...settled.topic,
            rounds: settled.isLate ? topic.rounds : [...topic.rounds, settled.round],
          };
          if (!settled.isLate) lastCode = code;
          outcomes.add(`${verdict}${settled.isLate ? ', late' : ''}${fixed.length > 0 ? ', fixed' : ''}`);

          for (const { reviewer: name, verdict: said, sent, omitted, fetched } of reports)
            for (const path of said ? sent : [])
              if (fetched.includes(path) || !omitted.some((item) => item.path === path))
                seen.add(`${name} ${code.files.get(path).version}`);
          if (verdict === 'approved') {
            expect(settled.isLate).toBe(false);
            for (const vote of settled.round.votes)
              expect(
                vote.verdict === 'approved' || (vote.verdict && vote.findings.length > 0 && dismissals.length > 0),
              ).toBe(true);
            expect(findings.filter(({ severity }) => severity <= 'P1')).toEqual([]);
            for (const name of reviewersOf(reviewer))
              for (const { version } of code.changed) expect(seen).toContain(`${name} ${version}`);
          }
          if (standing(topic, []).verdict === 'approved')
            expect(topic.open.filter(({ finding }: any) => finding.severity <= 'P1')).toEqual([]);

          const ruledOut = settled.round.dismissed.map(({ title, detail }) => `${title} ${detail} `).join('');
          for (const { title } of reports.flatMap(({ fresh }) => fresh))
            expect(ruledOut).not.toMatch(new RegExp(`${title}\\b`));
          if (verdict === 'approved' && ruledOut) outcomes.add('approved, dismissed');

          const open = topic.open.map(({ finding }: any) => finding);
          expect(new Set(open.map(({ id }: any) => id)).size).toBe(open.length);
          const holding = (title: string) =>
            open.filter((each: any) => new RegExp(`${title}\\b`).test(`${each.title} ${each.detail}`));
          for (const { title, severity } of reports.flatMap(({ fresh }) => fresh))
            expect(
              holding(title).some((each: any) => each.severity <= severity),
              title,
            ).toBe(true);
          for (const { finding, version, code: then } of before.open) {
            const { id, title, severity } = finding;
            if (holding(title).some((each: any) => each.id === id && each.severity <= severity)) continue;
            expect(settled.isLate).toBe(false);
            expect(fixed).toContainEqual(expect.objectContaining({ id, title }));
            const judges = reports.filter(({ findingsShown }) => findingsShown.includes(id));
            const isAnswered =
              reply !== undefined &&
              (id === 'F1' || reply === 'All done.' || !planned.open.some((each: any) => each.finding.id === 'F1'));
            const isSilenceEnough = isAnswered || version !== code.files.get(finding.file).version;
            for (const judge of judges) {
              expect([judge.verdict !== null, judge.upheld.includes(finding)]).toEqual([true, false]);
              expect(
                isSilenceEnough || (judge.fixed.includes(id) && (severity > 'P1' || then !== code.fingerprint)),
              ).toBe(true);
            }
          }
        };
        if (!endsInTime && !waiting) {
          waiting = end;
          continue;
        }
        end();
        waiting?.();
        waiting = undefined;
        const known = topic.open.find(({ finding }: any) => !isDismissed(finding.id));
        if (dismisses && known) dismissals.push({ ...known, id: `ruling ${index}`, jobs: [topic.rounds.at(-1).job] });
      }
      waiting?.();
    }),
    { numRuns: 1500 },
  );
  expect([...outcomes]).toEqual(
    expect.arrayContaining([
      'approved',
      'approved, fixed',
      'approved, dismissed',
      'incomplete',
      'incomplete, late',
      'changes_requested, late',
    ]),
  );
});

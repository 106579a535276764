// A review's current findings as SARIF 2.1.0, which GitHub's code scanning and editors read.
import { finderOf, inReadingOrder, placeCaveat } from '../../../shared/findings.ts';
import { VERSION } from '../../../shared/identity.ts';
import type { Finding, Job, Severity } from '../../../shared/job.ts';
import { paragraphs } from '../../../shared/text.ts';
import { inert } from './inert.ts';

const RULES: Record<Severity, [level: string, meaning: string]> = {
  P0: ['error', 'A critical defect'],
  P1: ['error', 'A defect that must be fixed'],
  P2: ['warning', 'A defect that should be fixed'],
  P3: ['note', 'A minor defect'],
};

/** GitHub refuses a whole log in which one result has no location. */
const NO_FILE = 'no-file';

export function reviewSarif({ state, verdict, stale, round, findings, notShown, notes, error }: Job): object {
  const rules = Object.entries(RULES).map(([id, [level, text]]) => ({
    id,
    shortDescription: { text },
    defaultConfiguration: { level },
  }));
  // With no results, a review that did not finish would otherwise read as a clean one.
  const problems = [
    ...(verdict === null || verdict === 'incomplete'
      ? [`The review has no verdict: it is ${error?.code ?? verdict ?? state}.`]
      : []),
    ...(verdict === 'changes_requested' && findings.length === 0
      ? ['The reviewer asked for changes, and listed no finding.']
      : []),
    ...(stale ? ['The review is stale: the files have changed since.'] : []),
    ...notShown.filter(({ excused }) => !excused).map(({ path, reason }) => `Not reviewed: ${path}: ${reason}`),
  ];
  const invocation = {
    // GitHub refuses the upload of an unsuccessful run, and any findings in it would be lost.
    executionSuccessful: problems.length === 0 || findings.length > 0,
    toolExecutionNotifications: [
      ...problems.map((text) => ({ level: 'error', message: { text } })),
      ...notes.map((text) => ({ level: 'note', message: { text } })),
    ],
  };
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'dualbrain', version: VERSION, rules } },
        invocations: [invocation],
        results: inReadingOrder(findings).map(resultOf),
        properties: { verdict, stale, round },
      },
    ],
  };
}

function resultOf(finding: Finding): object {
  const { id, severity, file, line, quote, title, detail, verified, removed, by } = finding;
  const marks = [id, finderOf(finding), placeCaveat(finding)].filter(Boolean).join(', ');
  // A removed line's number counts in the old file, and would point at other code.
  const region =
    line !== null && !removed ? { startLine: line, ...(verified && { snippet: { text: quote } }) } : undefined;
  const names = file.split('/');
  const isInRepository = names.every((name) => name !== '' && name !== '..');
  const uri = names.map((name) => encodeURIComponent(name.replaceAll(/\p{Cs}/gu, '\ufffd'))).join('/');
  const physicalLocation = isInRepository
    ? { artifactLocation: { uri }, region }
    : { artifactLocation: { uri: NO_FILE } };
  return {
    ruleId: severity,
    level: RULES[severity][0],
    // Those who read this post the text as Markdown.
    message: { text: inert(paragraphs(`${title} (${marks})`, detail)) },
    locations: [{ physicalLocation }],
    properties: { id, by, verified },
  };
}

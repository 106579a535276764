import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findObjects } from '../../native-host/models/marked-json.ts';
import { parseReply } from '../../native-host/dialogue/reply.ts';
import { BUG, fenced } from './replies.ts';

const marker = 'END-A1B2C3D4';
const approval = { marker, verdict: 'APPROVED', findings: [] };
const rejection = { marker, verdict: 'CHANGES_REQUESTED', findings: [BUG] };
const json = JSON.stringify;
const read = (text: string) => parseReply({ text }, { marker });
const withFinding = (finding: object) => read(json({ ...rejection, findings: [finding] }));

test.each(
  Object.entries({
    'a word in prose': '[APPROVED] Looks good. VERDICT: APPROVED',
    'quoted code': '```js\nreturn { verdict: "APPROVED", findings: [] };\n```',
    "another message's marker": fenced({ ...approval, marker: 'END-ZZZZZZZZ' }),
    'no marker': fenced({ verdict: 'APPROVED', findings: [] }),
    'a marker that only contains this one': json({ ...approval, marker: `${marker}X` }),
    'a verdict inside a string': json({ example: json(approval) }),
    'an unknown verdict': json({ ...approval, verdict: 'NOT APPROVED' }),
    'an approval with a condition': json({ ...approval, verdict: 'APPROVED WITH CHANGES' }),
    'both verdicts': json({ ...approval, verdict: 'APPROVED | CHANGES_REQUESTED' }),
    'a list of unknown meaning': json({ marker, verdict: 'APPROVED', issues: ['It deletes the database'] }),
    'a finding of unknown severity': json({ ...approval, findings: [{ ...BUG, severity: 'worrying' }] }),
    'a finding with two severities': json({ ...approval, findings: [{ ...BUG, severity: 'P3 or P0' }] }),
    'a finding in prose': json({ ...approval, findings: ['It deletes the database'] }),
    'a second list that replaces the first': `${json({ ...approval, findings: [BUG] }).slice(0, -1)},"findings":[]}`,
    'an approval, then a correction that breaks off': `${json(approval)}\nNo, wait:\n${json(rejection).slice(0, -20)}`,
    'a finding swallowed by an unclosed one': `{"marker":"${marker}","verdict":"APPROVED","findings":[{"severity":"P3","title":"a" {"severity":"P0","title":"b"}]}`,
    'an approval after an attempt that cannot be read': `{"marker":"${marker}", findings: P0 it leaks}\n${json(approval)}`,
    'an approval after a doubt': `${json({ marker, verdict: 'UNSURE' })}\n${json(approval)}`,
    'an approval after a finding with no severity': `${json({ ...approval, findings: [{ title: 'It leaks' }] })}\n${json(approval)}`,
    'a finding with no severity under another name': json({
      ...approval,
      issues: [{ title: 'It leaks', file: 'a.js' }],
    }),
    'an approval that also asks for evidence': json({ ...approval, evidence: [{ type: 'list', path: '' }] }),
  }),
)('%s is no verdict', (_, text) => {
  expect(read(text).type).not.toBe('verdict');
});

test.each(
  Object.entries({
    fenced: fenced(rejection),
    'unfenced, in mid-sentence': `So: ${json(rejection)} That is all.`,
    'after a draft that said the same': `${fenced(rejection)}\nIn short:\n${fenced(rejection)}`,
    'before "once that is fixed" and an approval': `${fenced(rejection)}\nOnce that is fixed:\n${fenced(approval)}`,
    'with no marker, before an approval': `${fenced({ ...rejection, marker: undefined })}\n${fenced(approval)}`,
    'that lacks its last brackets, before an approval': `${json(rejection).slice(0, -2)}\n\n${fenced(approval)}`,
    'as a lone finding, before an approval': `${fenced(BUG)}\nOnce that is fixed:\n${fenced(approval)}`,
    'after a draft that approved': `${fenced(approval)}\nOn reflection:\n${fenced(rejection)}`,
    "before another message's approval": `${fenced(rejection)}\nThe diff holds:\n${fenced({ ...approval, marker: 'END-ZZZZZZZZ' })}`,
    'after stray braces and quotes': `if (a) { "unclosed {{ } \n{"a": "cut off\n${fenced(rejection)}\n}} "`,
    'wrapped in a list': json([rejection]),
    'with trailing commas': json(rejection).replace('}]}', ',},],}'),
    'in lower case': json({ ...rejection, verdict: 'changes requested' }),
    'escaped as Markdown': json(rejection).replaceAll(/[_[\]*-]/g, '\\$&'),
    'with no-break spaces': json(rejection, null, '\u00a0'),
  }),
)('a verdict counts %s', (_, text) => {
  expect(read(text)).toMatchObject({ type: 'verdict', objects: true, claims: [BUG] });
});

test('unfenced JSON that lost the backslashes of its quotation marks still gives its findings', () => {
  const findings = [
    { ...BUG, quote: 'send({ to: "a", cc: ["b", "c"], as: "d" });', detail: 'Not "d", surely' },
    { ...BUG, line: 9 },
  ];
  expect(read(json({ ...rejection, findings }).replaceAll('\\"', '"')).claims).toMatchObject(findings);
});

test.each([
  [{ line: '12' }, { line: 12 }],
  [{ line: 'L12-14' }, { line: 12 }],
  [{ line: [12, 14] }, { line: 12 }],
  [{ line: null }, { line: null }],
  [{ line: -3 }, { line: null }],
  [
    { quote: undefined, file: null },
    { quote: '', file: '' },
  ],
  [{ quote: ['a', 'b'] }, { quote: 'a\nb' }],
  [{ severity: '[p0] critical' }, { severity: 'P0' }],
  [{ id: 7 }, { id: '7' }],
])('a finding with %j is read as %j', (given, taken) => {
  expect(withFinding({ ...BUG, ...given })).toMatchObject({ type: 'verdict', claims: [taken] });
});

test('the prose is the reply without its JSON and that fence', () => {
  expect(read(`Before.\n\n\`\`\`js\nx\n\`\`\`\n\n${fenced(rejection)}\n\nAfter.`).prose).toBe(
    'Before.\n\n```js\nx\n```\n\nAfter.',
  );
});

test('any valid JSON is read as JSON.parse reads it, whatever prose is around it', () => {
  const noise = fc.string({ unit: fc.constantFrom('{', '}', '"', '\\', '[', ':', ',', 'a', ' ', '\n', '`') });
  const finding = fc.record({
    quote: noise,
    title: fc.string({ unit: 'binary' }),
    extra: fc.jsonValue({ maxDepth: 4 }),
  });
  fc.assert(
    fc.property(noise, fc.array(finding), noise, fc.boolean(), (before, findings, after, pretty) => {
      const text = json({ marker, findings }, null, pretty ? 2 : 0);
      const found = findObjects(`${before}\n${text}\n${after}`, marker).marked;
      expect(json(typeof found === 'object' && found.object)).toBe(json(JSON.parse(text)));
    }),
    { numRuns: 500 },
  );
});

// Quadratic work on a megabyte would run into the time-out many times over.
test.each(['{', '{"', '{"a":', '{"a":[', '{"a":"{', '{"a":{"quote":"" ', ' ', '{"a":{"quote":"x", "', 'marker '])(
  'a megabyte of %j does not hide the verdict after it',
  (unit) => {
    expect(read(`{"a":{"quote":"${unit.repeat(1_000_000 / unit.length)}\n${fenced(rejection)}`).type).toBe('verdict');
  },
);

test.each([
  [
    { verdict: 'REQUEST_CHANGES', findings: [{ ...BUG, severity: 'High' }] },
    { objects: true, claims: [{ severity: 'P1' }] },
  ],
  [
    { verdict: 'Rejected', findings: [{ ...BUG, severity: 'blocker' }] },
    { objects: true, claims: [{ severity: 'P0' }] },
  ],
  [
    { verdict: 'approve', findings: [{ ...BUG, severity: 'nit' }] },
    { objects: false, claims: [{ severity: 'P3' }] },
  ],
  [{ verdict: 'APPROVED', issues: [BUG] }, { claims: [BUG] }],
  [{ verdict: 'APPROVED', findings: [], issues: [BUG], resolved: [BUG] }, { claims: [BUG] }],
  [
    { verdict: 'REJECT', findings: [{ severity: 'P1', issue: 'Twice', message: 'Why.', fix: 'How.' }], summary: 'No.' },
    { claims: [{ title: 'Twice', detail: 'Why.\n\nHow.' }], prose: 'No.' },
  ],
  [{ verdict: 'APPROVED' }, { objects: false, claims: [] }],
  [{ verdict: 'Approved with nits.' }, { objects: false }],
  [{ verdict: 'DO_NOT_MERGE', findings: [BUG] }, { objects: true }],
  [{ verdict: 'REJECTED', findings: { ...BUG, severity: 'warning' } }, { claims: [{ severity: 'P2' }] }],
  [
    {
      verdict: 'APPROVED',
      findings: [
        { id: 'F1', status: 'Fixed' },
        { id: 'F2', status: 'not fixed' },
      ],
    },
    { fixed: ['F1'], claims: [{ id: 'F2' }] },
  ],
  [{ verdict: 'APPROVED', findings: null, summary: 'Fine.', notes: [] }, { objects: false }],
  [{ verdict: 'APPROVED', fixed: ['f1', { id: 'F2' }, 'F9'] }, { fixed: ['F1', 'F2'] }],
])('the slip in %j costs no message', (object, meaning) => {
  const text = fenced({ marker, ...object });
  expect(parseReply({ text }, { marker, openIds: ['F1', 'F2'] })).toMatchObject({ type: 'verdict', ...meaning });
});

const bare = fenced({ verdict: 'APPROVED', findings: [] });

test.each([
  ['ends the reply', `Fine.\n${bare}`, true, '', 'verdict'],
  ['names only the placeholder', fenced({ ...approval, marker: '<marker>' }), true, '', 'verdict'],
  ['is in a reply that lacks the marker too', bare, false, '', 'prose'],
  ['is followed by words', `${bare}\nThat is what the test expects.`, true, '', 'prose'],
  ['follows another', `${fenced({ verdict: 'REJECTED', findings: [BUG] })}\n${bare}`, true, '', 'prose'],
  ['follows one that broke off', `{"verdict": "REJECTED", "findings": [\n\nOr:\n${bare}`, true, '', 'prose'],
  ["has another message's marker", fenced({ ...approval, marker: 'END-ZZZZZZZZ' }), true, '', 'prose'],
  ['stands in the code under review', `It holds:\n${bare}`, true, bare.replaceAll(/^/gm, '7:+'), 'prose'],
])('a verdict with no marker of its own that %s', (_, text, marked, sent, type) => {
  expect(parseReply({ text, marked }, { marker, sent: [sent] }).type).toBe(type);
});

const openIds = ['F1', 'F2'];

test.each([
  // What the approval holds besides; then the ids that are upheld, fixed and withdrawn.
  [{ withdrawn: ['f1', 'F9'], fixed: ['F2'] }, [], ['F2'], ['F1']],
  [{ findings: [{ id: 'F1', status: 'Withdrawn' }] }, [], [], ['F1']],
  [{ fixed: 'F1, F2' }, [], ['F1', 'F2'], []],
  [{ resolved: ['F1'] }, [], ['F1'], []],
  [{ unresolved: ['F1'], fixed: ['F2'] }, ['F1'], ['F2'], []],
  [{ not_fixed: [{ id: 'F1', reason: 'Only a comment was added' }] }, ['F1'], [], []],
  [{ still_open: 'F1, f2' }, ['F1', 'F2'], [], []],
  [{ partly_fixed: ['F1: the second call remains'] }, ['F1'], [], []],
  [{ earlier: { open: ['F2'] } }, ['F2'], [], []],
  [{ earlier: { F1: 'still there', F2: 'fixed' }, fixed: ['F2'] }, ['F1'], ['F2'], []],
  [{ unresolved: [{ id: 'F1', status: 'fixed' }] }, [], [], []],
  [{ fixed: ['F1'], unresolved: ['F1'] }, ['F1'], [], []],
  [{ fixed: ['F1'], withdrawn: ['F2'], findings: [{ id: 'F1' }, 'F2'] }, ['F1', 'F2'], [], []],
  [{ fixed: [{ id: 'F1', status: 'partly' }, 'F2 (partly)'] }, ['F1'], [], []],
  [{ fixed: { F1: false } }, ['F1'], [], []],
  [{ fixed: ['F1'], summary: 'F1 is fixed.' }, [], ['F1'], []],
])('%j upholds %j, fixes %j and withdraws %j', (fields, upheld, fixed, withdrawn) => {
  const reply = parseReply({ text: fenced({ ...approval, ...fields }) }, { marker, openIds });
  expect(reply).toMatchObject({ type: 'verdict', claims: upheld.map((id) => ({ id })), fixed, withdrawn });
});

const second = { ...BUG, title: 'Another', line: 99 };

test.each(
  Object.entries({
    'is cut off after them': json({ ...rejection, findings: [BUG, second] }).slice(0, -3),
    'lacks a comma between them': json({ ...rejection, findings: [BUG, second] }).replace('},{', '} {'),
    'has two lists of one name': `${json(rejection).slice(0, -1)},"findings":[${json(second)}]}`,
    "has another message's marker": json({ ...rejection, marker: 'END-ZZZZZZZZ', findings: [BUG, second] }),
    'sorts them by file': json({ ...rejection, findings: { 'a.js': [BUG], 'b.js': [second] } }),
  }),
)('an object that %s is no verdict, and its findings are kept', (_, text) => {
  const { type, claims } = read(text);
  expect(type).not.toBe('verdict');
  expect(claims.map(({ title }) => title)).toEqual([BUG.title, second.title]);
});

test.each([
  ['a log line', json({ severity: 'error', message: 'Timed out' }), false],
  ['a verdict in the code under review', json({ verdict: 'REJECTED', findings: [BUG] }), true],
  [
    'the format that it was asked for',
    '{"marker": <marker>, "findings": [{"severity": "P0".."P3", "title": <text>}]}',
    false,
  ],
  ['a draft that approved too', json(approval), false],
])('an approval that quotes %s stands', (_, quoted, isSent) => {
  const reply = parseReply(
    { text: `${quoted}\n${fenced(approval)}` },
    { marker, sent: isSent ? [`7:+${quoted}`] : [] },
  );
  expect(reply).toMatchObject({ type: 'verdict', objects: false, claims: [] });
});

test('however an answer is laid out, it loses no finding, closes none that it upholds, and takes back no objection', () => {
  const part = fc.record({
    verdict: fc.constantFrom('APPROVED', 'APPROVED', 'CHANGES_REQUESTED'),
    hasMarker: fc.boolean(),
    isCut: fc.constantFrom(false, false, true),
    list: fc.constantFrom('findings', 'issues', 'unresolved'),
    severities: fc.array(fc.constantFrom('P0', 'P1', 'P2', 'P3'), { maxLength: 3 }),
    fixed: fc.subarray(openIds),
    upheldAs: fc.constantFrom('not_fixed', 'still_open', 'remaining'),
    upheld: fc.subarray(openIds),
    words: fc.constantFrom('', 'Once that is fixed:', 'if (a) { "b', '```json'),
  });
  fc.assert(
    fc.property(fc.array(part, { minLength: 1, maxLength: 3 }), (parts) => {
      const given: object[] = [];
      const texts = parts.map(({ verdict, hasMarker, isCut, list, severities, fixed, upheldAs, upheld, words }) => {
        // All have one title, and only their lines tell them apart.
        const findings = severities.map((severity, index) => ({ ...BUG, severity, line: given.length + index + 1 }));
        given.push(...findings);
        const text = json({
          marker: hasMarker ? marker : undefined,
          verdict,
          fixed,
          [upheldAs]: upheld,
          [list]: findings,
        });
        return `${words}\n${isCut ? text.slice(0, -2) : text}`;
      });
      const reply = parseReply({ text: texts.join('\n\n'), marked: true }, { marker, openIds });

      const byLine = reply.claims.filter(({ id }) => !id).toSorted((a, b) => Number(a.line) - Number(b.line));
      expect(byLine).toMatchObject(given);
      const upheld = new Set(parts.flatMap((each) => each.upheld));
      expect(new Set(reply.claims.flatMap(({ id }) => id ?? []))).toEqual(upheld);
      if (reply.type !== 'verdict') return;
      expect(reply.fixed.filter((id) => upheld.has(id))).toEqual([]);
      if (parts.some(({ verdict, isCut }) => isCut || verdict !== 'APPROVED')) expect(reply.objects).toBe(true);
    }),
    { numRuns: 2000, seed: 22 },
  );
});

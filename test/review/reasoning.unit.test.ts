import { expect, test } from 'vitest';
import { parseReply } from '../../native-host/dialogue/reply.ts';
import { stripMarker } from '../../native-host/models/chatgpt/marker.ts';
import { withoutReasoning } from '../../native-host/models/provider/reasoning.ts';
import { approve, askFor, BUG, requestChanges } from './replies.ts';

const marker = 'END-ABCD1234';
const BEGIN = 'BEGIN-ABCD1234';
const [yes, no, more] = [approve, requestChanges(BUG), askFor({ type: 'list', path: '.' })].map((say) =>
  say({ marker }),
);
const quoting = requestChanges({ ...BUG, quote: "text.split('</think>')" })({ marker });

const NO_VERDICT = { type: 'prose' };
const APPROVAL = { type: 'verdict', objects: false, claims: [] };
const OBJECTION = { type: 'verdict', objects: true, claims: [{ title: BUG.title }] };

test.each([
  ['a draft approval', `<think>${yes}</think> Do not merge.`, NO_VERDICT],
  ['a draft approval with no opening tag', `Maybe ${yes}</think> Do not merge.`, NO_VERDICT],
  ['a draft approval after a quoted tag', `<think>It cuts at </think>. ${yes}</think> Do not merge.`, NO_VERDICT],
  ['a draft request', `<think>${more}</think>${yes}`, APPROVAL],
  ['a draft request with no opening tag', `Maybe ${more}</think>${yes}`, APPROVAL],
  ['a draft objection', `<think>${no}</think>${yes}`, APPROVAL],
  ['a draft objection before the opening marker', `Maybe ${no}\n</think>\n${BEGIN}\n${yes}`, APPROVAL],
  ['a finding that quotes the tag', quoting, OBJECTION],
  ['reasoning, and a finding that quotes the tag', `<think>${yes}</think>${quoting}`, OBJECTION],
  ['the tag in backticks', `${no}\nMind \`</think>\` too.`, OBJECTION],
  ['the bare tag after the opening marker', `${BEGIN}\n${no}\nMind </think> too.`, OBJECTION],
  ['a finding before the bare tag', `<think>Hm.</think>${no}\nMind </think> too. ${yes}`, OBJECTION],
])('of a reply with %s, only the answer concludes and all its findings count', (_, content, expected) => {
  const answer = stripMarker(withoutReasoning(`${content}\n${marker}`, marker)!, marker);
  expect(parseReply(answer, { marker })).toMatchObject(expected);
});

// What one kind of job on a topic hands to the others: the plan, and Codex's report. Each goes once to a chat.
import { phrase } from '../../shared/phrases.ts';
import { readCheckout } from '../context/git/worktree.ts';
import type { Section } from '../context/pack/pack.ts';
import { readWithheldTexts } from '../context/snapshot/withheld-texts.ts';
import { redact } from '../guard/redact.ts';
import { safe, type SafeText, sliceSafe } from '../guard/safe-text.ts';
import { showControls } from '../guard/text.ts';
import { withoutTags } from '../guard/untag.ts';
import { exchangesOf, type OnTopic, recallTopic } from '../jobs/topics.ts';
import { joinNotes, withoutWithheld } from '../guard/printed-files.ts';

/** `unguarded`: Codex wrote it after reading something that no other model may be told. */
export type Handover = Section & { id: string; unguarded?: boolean };

const NO_REPORT = safe`[Codex's words are left out: it read something that may not be shown here.]`;

/** A model's words, fit to go to a model. A tag on its guess at a secret would tell whether the guess was right. */
export const modelWords = (text: string): SafeText => showControls(withoutTags(redact(text)));

export const notGiven = <Item extends { id: string }>(items: Item[], given: string[] = []): Item[] =>
  items.filter(({ id }) => !given.includes(id));

/** A document that a review on the topic has approved. Its text is redacted. */
export type ApprovedDocument = { job: string; at: string; text: string };

/** The topic's latest plan: an answer to `plan`, or an approved document. A long request is cut to `mostOfRequest`. */
export function planOn(topic: OnTopic, mostOfRequest = 8000): Handover[] {
  const answered = exchangesOf({ ...topic, kind: 'ask' }).findLast(
    ({ mode, answer, incomplete }) => mode === 'plan' && answer && !incomplete,
  );
  const document = recallTopic<{ plan?: ApprovedDocument }>({ ...topic, kind: 'review' })?.plan;
  if (document && document.at > (answered?.at ?? '')) return [planFrom(document.job, modelWords(document.text))];
  if (!answered) return [];
  const request = redact(answered.prompt);
  const heading = request.length > mostOfRequest ? safe`The start of the request` : safe`The request`;
  const asked = safe`${heading}:\n${sliceSafe(request, 0, mostOfRequest)}`;
  return [planFrom(answered.job, safe`${asked}\n\nThe plan:\n${modelWords(answered.answer)}`)];
}

function planFrom(job: string, body: SafeText): Handover {
  const title = safe`The plan for this work, with its acceptance criteria`;
  return { id: `plan ${job}`, path: phrase('plan'), title, body };
}

/** What Codex last said of its work on the topic. */
export async function reportOn(topic: OnTopic): Promise<Handover[]> {
  const task = exchangesOf({ ...topic, kind: 'codex' }).at(-1);
  if (!task?.answer) return [];
  const body = task.guarded ? (await codexFilter(topic.workspace)).words(task.answer) : NO_REPORT;
  const title = safe`Codex's report on its work, which ended as ${redact(task.mode)} (a claim to check)`;
  return [{ id: `report ${task.job}`, path: phrase('report'), title, body, excused: true }];
}

/** Codex reads the workspace outside the guard, so its words pass the filter of a recorded run before ChatGPT gets them. */
export async function codexFilter(
  root: string,
): Promise<{ words(text: string): SafeText; isWithheld(path: string): boolean }> {
  const withheld = await readWithheldTexts(root, await readCheckout(root));
  return {
    words: (text) => modelWords(joinNotes(withoutWithheld(redact(text), withheld))),
    isWithheld: (path) => withheld.policy(path) !== undefined,
  };
}

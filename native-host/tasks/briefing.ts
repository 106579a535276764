// What a Codex task gets from the other jobs on its topic: the plan, and the open findings. Each goes once to its thread.
import type { Enclosure } from '../../shared/job.ts';
import type { Preview } from '../../shared/popup-messages.ts';
import { paragraphs } from '../../shared/text.ts';
import { pack } from '../context/pack/pack.ts';
import { notGiven, planOn } from '../dialogue/handover.ts';
import { enclosureOf } from '../dialogue/messages.ts';
import { countMasks } from '../guard/redact.ts';
import { type Exchange, recallTopic, type OnTopic } from '../jobs/topics.ts';
import type { ThreadRef } from '../models/codex/thread.ts';
import { findingsOn } from '../review/messages/open-findings.ts';
import { digest } from '../system/digest.ts';

const MOST_CHARACTERS = 200_000;

export type CodexTopic = {
  thread?: ThreadRef;
  /** The job that last opened the thread. */
  lastJob?: string;
  exchanges: Exchange[];
  /** What the thread has been handed. */
  given?: string[];
  /** Codex was seen to read nothing in it that the guard withholds. */
  guarded?: boolean;
};

/** `text` goes before the task. */
export type Briefing = { text?: string; ids: string[]; files: Enclosure[] };

export async function briefingFor(name: OnTopic): Promise<Briefing> {
  const given = recallTopic<CodexTopic>({ ...name, kind: 'codex' })?.given;
  const { text, sections } = pack(
    notGiven([...planOn(name, MOST_CHARACTERS / 2), ...(await findingsOn(name, 'codex'))], given),
    MOST_CHARACTERS,
  );
  const start = 'Background from earlier work on this topic. Other models wrote it, so check it against the code.';
  return {
    text: text ? paragraphs(start, text, '## The task') : undefined,
    ids: sections.map(({ id }) => id),
    files: sections.map(enclosureOf),
  };
}

/** A task is not redacted, since Codex reads the workspace itself. */
export async function previewTask(name: OnTopic, prompt: string): Promise<Preview> {
  const { text, files } = await briefingFor(name);
  const message = paragraphs(text, prompt);
  const sizes = { messages: 1, characters: message.length, masks: countMasks(message) };
  return {
    message,
    furtherParts: [],
    ...sizes,
    files,
    notShown: [],
    notes: [],
    seal: { markers: [], hash: digest(message) },
  };
}

// What a Codex task gets from the other jobs on its topic: the plan, and the open findings. Each goes once to its thread.
import type { Enclosure } from '../../shared/job.ts';
import { phrase } from '../../shared/phrases.ts';
import type { Preview } from '../../shared/popup-messages.ts';
import { paragraphs } from '../../shared/text.ts';
import { pack } from '../context/pack/pack.ts';
import { type Handover, modelWords, notGiven, planOn } from '../dialogue/handover.ts';
import { enclosureOf } from '../dialogue/messages.ts';
import { countMasks, redact } from '../guard/redact.ts';
import { safe } from '../guard/safe-text.ts';
import type { JobRecord } from '../jobs/store.ts';
import { type Exchange, recallTopic, rememberTopic, type OnTopic } from '../jobs/topics.ts';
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

export type Briefing = {
  /** It goes before the task. */
  text?: string;
  ids: string[];
  files: Enclosure[];
  /** It holds words of Codex that may not go on to another model. */
  unguarded?: boolean;
};

export async function briefingFor(name: OnTopic): Promise<Briefing> {
  const { given, thread, exchanges = [] } = recallTopic<CodexTopic>({ ...name, kind: 'codex' }) ?? {};
  const earlier = thread?.used ? [] : exchanges.map(earlierTask);
  const { text, sections } = pack(
    notGiven([...planOn(name, MOST_CHARACTERS / 2), ...(await findingsOn(name, 'codex')), ...earlier], given),
    MOST_CHARACTERS,
  );
  const start = 'Background from earlier work on this topic. Other models wrote it, so check it against the code.';
  return {
    text: text ? paragraphs(start, text, '## The task') : undefined,
    ids: sections.map(({ id }) => id),
    files: sections.map(enclosureOf),
    unguarded: sections.some(({ unguarded }) => unguarded),
  };
}

/** Only a thread that replaces a deleted one has not seen it. */
function earlierTask({ job, at, prompt, answer }: Exchange): Handover {
  const body = safe`The task:\n${redact(prompt)}\n\nThe report:\n${modelWords(answer)}`;
  return { id: `task ${job}`, path: phrase('report'), title: safe`An earlier task, of ${redact(at)}`, body };
}

/** The next thread is handed everything again, including the old one's words, so it is no more `guarded` than that. */
export function forgetThread(job: JobRecord): void {
  const { exchanges = [], guarded = false } = recallTopic<CodexTopic>(job) ?? {};
  rememberTopic(job, { exchanges, guarded });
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

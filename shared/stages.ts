// The steps of a job. They travel between processes as codes. The English here is for terminals and agents, and the
// popup has its own words for each code.

/** `$1` and so on stand for a stage's `values`. */
export const STAGES = {
  starting: 'starting',
  resuming: 'resuming',
  done: 'done',
  awaiting_approval: 'waiting for approval in the popup',
  approved: 'approved',
  rejected: 'stopping, since a message was rejected',
  awaiting_paste: 'waiting for its message to be copied from the popup, and the answer pasted',
  pasted: 'reading the pasted answer',
  queued_behind_job: 'waiting for an earlier job',
  queued_behind_chats: 'Waiting for other chats to finish',
  chat_busy: 'Waiting for an earlier answer in this chat',
  link_down: 'Waiting for the link to the browser to come back',
  opening: 'Opening ChatGPT',
  pacing: 'Keeping a gap between sends',
  uploading: 'Uploading files',
  typing: 'Typing the message',
  sending: 'Sending',
  awaiting_answer: 'Waiting for the answer',
  awaiting_link: "Waiting for the chat's link",
  finding_chat: 'Looking for the chat',
  reloading: 'Reloading the chat to look again',
  stalled: 'ChatGPT shows no sign of progress',
  page_needs_approval: 'Waiting for you: ChatGPT asks you something in its tab',
  window_hidden: "Waiting for you: bring dualbrain's ChatGPT window into view",
  queued_behind_folder: 'waiting for a job in an enclosing or nested folder',
  codex_starting: 'starting Codex',
  codex_continuing: 'continuing',
  codex_steered: 'took a further message on this topic',
  codex_at_capacity: 'the model is at capacity; retry $1 of $2 follows after $3 s',
  codex_thinking: 'Codex is thinking',
  codex_writing: 'Codex is writing',
  codex_running: 'Codex is running a command',
  codex_editing: 'Codex is editing files',
  codex_searching: 'Codex is searching the web',
  codex_calling: 'Codex is calling a tool',
  codex_delegating: 'Codex is directing a sub-agent',
  codex_compacting: 'Codex is compacting its context',
  codex_reconnecting: 'Codex is reconnecting',
  request: 'request',
  accepted: 'accepted',
  searching: 'searching',
  composing: 'composing',

  // These say which message a stage is about.
  by_chatgpt: 'ChatGPT',
  by_codex: 'Codex',
  by_provider: '$1',
  part: 'part $1 of $2',
  evidence_round: 'evidence round $1',
  restating: 'restating',
};

export type StageCode = keyof typeof STAGES;

export type Stage = { code: StageCode; values?: (number | string)[]; about?: Stage[] };

export const toStage = (stage: Stage | StageCode): Stage => (typeof stage === 'string' ? { code: stage } : stage);

export function stageText(stage: Stage | StageCode): string {
  const { code, values = [], about = [] } = toStage(stage);
  const text = STAGES[code].replaceAll(/\$(\d)/g, (_, place: string) => String(values[Number(place) - 1]));
  return about.length > 0 ? `${text} (${about.map(stageText).join(', ')})` : text;
}

/** The job cannot go on until the person acts. */
export function needsPerson(stage: Stage | undefined): boolean {
  return (
    stage?.code === 'awaiting_approval' ||
    stage?.code === 'awaiting_paste' ||
    stage?.code === 'page_needs_approval' ||
    stage?.code === 'window_hidden'
  );
}

/** After this long the person has probably turned to something else, and is told when the job ends. */
export const LONG_JOB_MS = 60_000;

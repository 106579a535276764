import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { unansweredMessages } from '../../native-host/dialogue/by-hand.ts';
import { jobPath } from '../../native-host/jobs/store.ts';
import { recallTopic, rememberTopic } from '../../native-host/jobs/topics.ts';
import { jobText } from '../../native-host/operations/job-text.ts';
import { statePath } from '../../native-host/system/paths.ts';
import { readStored } from '../../native-host/system/stored.ts';
import { Failure } from '../../shared/errors/index.ts';
import { approve } from './replies.ts';
import { model, project, resume, script } from './support.ts';

const loseAnswer = () => Promise.reject(new Failure('outcome_unknown'));

const DAMAGE = {
  emptied: (path: string) => writeFileSync(path, ''),
  'replaced by {}': (path: string) => writeFileSync(path, '{}'),
  'left with only its format': (path: string) => writeFileSync(path, '{"format":3}'),
  deleted: (path: string) => rmSync(path),
};

test.each(Object.entries(DAMAGE))('a message whose record was %s is never sent again', async (_, damage) => {
  const repo = project();
  for (const start of [() => repo.ask({}), () => repo.review()]) {
    script(loseAnswer, approve);
    const { id } = await start();
    const sent = model.received.length;
    const turn = jobPath(id, 'turn-1.json');
    damage(turn);
    for (const _attempt of ['as it is', 'with the file deleted']) {
      const job = await resume(id);
      expect([job.error?.code, job.messages, model.received.length]).toEqual(['damaged_journal', 1, sent]);
      expect(jobText({ ...job, stale: null }, 'cli')).not.toMatch(/delete|resume/i);
      expect(unansweredMessages(job)[0]).toBeUndefined();
      rmSync(turn, { force: true });
    }
  }
});

test.each(['turn-1.json', 'turn-2.json'])('neither of two messages is sent again once %s is gone', async (name) => {
  script('No verdict here.', loseAnswer, approve);
  const { id } = await project().review();
  rmSync(jobPath(id, name));
  expect([(await resume(id)).error?.code, model.received.length]).toEqual(['damaged_journal', 2]);
});

test.each(['', '{}', '[]', 'null', '{"format":"3","memory":{}}', '{"format":3}'])(
  'a topic file that holds %j is damaged, not new',
  (content) => {
    rmSync(statePath('topics'), { recursive: true, force: true });
    const name = { workspace: '/project', kind: 'ask', topic: 'tax' } as const;
    rememberTopic(name, { exchanges: [] });
    const path = statePath('topics', readdirSync(statePath('topics'))[0]);
    writeFileSync(path, content);
    expect(() => recallTopic(name)).toThrow(expect.objectContaining({ code: 'damaged_record' }));
    rmSync(path);
  },
);

test.each([
  [1, ['from1', 'from2']],
  [2, ['from2']],
  [3, []],
])('a record of format %i takes the steps %j', (format, steps) => {
  const path = statePath('record.json');
  writeFileSync(path, JSON.stringify({ format, steps: [] }));
  const step = (name: string) => (old: { steps: string[] }) => ({ steps: [...old.steps, name] });
  expect(readStored(path, { from1: step('from1'), from2: step('from2') })).toEqual({ steps });
});

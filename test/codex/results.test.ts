import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { finish, gate, say, shell, silence } from './responses-server.ts';
import { setUp } from './support.ts';

const patch = (path: string) =>
  shell(`apply_patch <<'END'\n*** Begin Patch\n*** Add File: ${path}\n+new\n*** End Patch\nEND`);

test('run_codex returns before the work is done, and the result tells what really happened', async () => {
  const { codex, repo, agent, job, read } = await setUp({ 'kept.txt': '1', 'gone.txt': '1', '.gitignore': '.env\n' });
  repo.write({ 'kept.txt': 'edited before the job' });
  const first = gate(shell('echo hi > made.txt && rm gone.txt'));
  codex.script(first.step, shell('exit 7'), patch('.env'), finish('Wrote the file.'));
  const ide = await agent();

  const started = await ide.call('run_codex', { prompt: 'Write a file', topic: 'Greet the world' });
  expect(started.text).toMatch(/Topic: Greet the world.*Not finished/s);
  await first.reached;
  expect((await ide.call('get_job', { id: started.id })).text).toMatch(
    /running\. Last step, \d+ s ago: Codex is thinking/,
  );
  first.open();

  const { text } = await ide.finish('get_job', { id: started.id, wait: true });
  const { execution, ...result } = await job(started.id);
  const id = execution.threadId;
  expect(read('made.txt')).toBe('hi\n');
  expect(result).toMatchObject({ state: 'completed', answer: 'Wrote the file.', model: 'mock-model' });
  expect(execution).toMatchObject({
    sandbox: 'workspace-write',
    commands: [
      { command: 'echo hi > made.txt && rm gone.txt', exitCode: 0 },
      { command: 'exit 7', exitCode: 7 },
    ],
    changedFiles: ['.env', 'gone.txt', 'made.txt'],
    tokens: { input: 400, output: 40 },
  });
  for (const part of [
    `codex resume ${id}`,
    `vscode://openai.chatgpt/local/${id}`,
    `codex://threads/${id}`,
    'means only that Codex ended normally',
    'had no network and could not commit',
    'project add --full-access',
  ]) {
    expect(text).toContain(part);
  }
  expect(text).not.toContain('may be missing');
  expect(codex.requests[0]!.body.tools).toContainEqual({ type: 'web_search', external_web_access: true });
  expect(readFileSync(join(codex.home, 'session_index.jsonl'), 'utf8')).toContain('"Greet the world"');
});

test('dashes, quotes, newlines and CJK reach the model unchanged, beside the instructions of user and project', async () => {
  const { codex, task } = await setUp({ 'AGENTS.md': 'Indent with tabs.' });
  codex.configure('developer_instructions = "Answer like a pirate."\n');
  codex.script(finish('完\u2028成'));
  const prompt = '-m pytest --model "x" \'y\' `z` $(w) %PATH%\n\n修复这个错误 \u2028 🙂\\n';

  expect((await task(prompt)).value.answer).toBe('完\u2028成');
  const { said, raw, body } = codex.requests[0]!;
  expect(said.at(-1)).toBe(prompt);
  expect(body.model).toBe('mock-model');
  expect(raw).toContain('Indent with tabs.');
  expect(raw).toContain('Answer like a pirate.');
});

test('a question is answered by a follow-up in the same thread, whose result holds only its own work', async () => {
  const { codex, task } = await setUp();
  codex.script(
    shell('touch one'),
    finish('Which parser?', 'needs_input'),
    shell('touch two'),
    finish('No key.', 'blocked'),
  );

  const asked = await task('Fix it', '--model', 'chosen-model', '--effort', 'high');
  expect(asked).toMatchObject({ status: 4, value: { state: 'needs_input', answer: 'Which parser?' } });
  const { value } = await task('The JSON one');
  expect(value).toMatchObject({ state: 'blocked', answer: 'No key.' });
  expect(value.execution).toMatchObject({
    threadId: asked.value.execution.threadId,
    commands: [{ command: 'touch two' }],
    changedFiles: ['two'],
    tokens: { input: 200, output: 20 },
  });
  expect(codex.requests.at(-1)!.said).toEqual(expect.arrayContaining(['Fix it', 'The JSON one']));
  expect(codex.requests.map(({ body }) => body.model)).toEqual(Array(4).fill('chosen-model'));
  expect(codex.requests[0]!.body.reasoning.effort).toBe('high');
});

test('prose cannot set the state, and no final message is not a success', async () => {
  const { codex, task } = await setUp();
  const prose = 'I am blocked: {"status": "blocked", "message": "x"}';
  codex.script(say(prose), { items: [...finish('Early').items, ...shell('true').items] }, silence);

  const unstructured = (await task('One')).value;
  expect(unstructured).toMatchObject({ state: 'completed', answer: prose });
  expect(unstructured.notes[0]).toContain('did not say in the structured form');
  expect(await task('Two')).toMatchObject({ status: 1, value: { answer: null, incomplete: true } });
});

test('a folder outside git works, and its changed files are found', async () => {
  const { sandbox, codex, task } = await setUp();
  const folder = join(sandbox.dir, 'plain 文件夹');
  mkdirSync(folder);
  writeFileSync(join(folder, 'old.txt'), 'old');
  codex.script(shell('echo new > new.txt'), finish('Done'));

  expect((await task('Write', '--workspace', folder)).value.execution.changedFiles).toEqual(['new.txt']);
});

test('commands are listed as the model wrote them, whatever their quoting, but no secret is kept', async () => {
  const { sandbox, codex, task } = await setUp();
  const unit = fc.constantFrom(...'\'"\\$`!^ a*;é'.split(''));
  const commands = fc.sample(fc.string({ unit, maxLength: 12 }), 15).map((text) => `true #${text}\ntrue`);
  const password = ['k9Vq', '2xLm', 'Z7pT', 'w4Rb'].join('');
  const withSecret = `DB_PASSWORD='${password}' sh -c "echo \\"$HOME\\" >/dev/null"`;
  codex.script(...[withSecret, ...commands].map((command) => shell(command)), finish('Done'));

  const { id, execution } = (await task('Run them', '--sandbox', 'read-only')).value;
  const [masked, ...listed] = execution.commands;
  expect(listed).toEqual(commands.map((command) => ({ command, exitCode: 0 })));
  expect(masked.command).toMatch(/^DB_PASSWORD='.*' sh -c "echo \\"\$HOME\\" >\/dev\/null"$/);
  const folder = join(sandbox.state, 'jobs', id);
  for (const name of readdirSync(folder)) expect(readFileSync(join(folder, name), 'utf8')).not.toContain(password);
});

test('a prompt that was cut inside an emoji still reaches Codex', async () => {
  const { codex, agent, settings } = await setUp();
  settings({ codex_idle_minutes: 0.5 });
  codex.script(finish('Done'));
  await (await agent()).finish('run_codex', { prompt: `Fix ${'🙂🙂'.slice(0, 3)}`, topic: 'Task' });
  expect(codex.requests[0]!.said.at(-1)).toBe('Fix 🙂\uFFFD');
});

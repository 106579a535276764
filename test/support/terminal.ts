import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { CLI, type Sandbox } from './sandbox.ts';

/** Runs the CLI on a real terminal, and types `answer` once `question` shows. Gives all that the terminal showed. */
export async function runInTerminal(
  sandbox: Sandbox,
  args: string[],
  { question = '\0', answer = '', cwd = sandbox.dir, watch = (_screen: string) => {} } = {},
) {
  const command = [process.execPath, CLI, ...args];
  const quoted = command.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(' ');
  const scriptArgs = process.platform === 'darwin' ? ['-q', '/dev/null', ...command] : ['-qec', quoted, '/dev/null'];
  const child = spawn('script', scriptArgs, { cwd, env: sandbox.env });
  let screen = '';
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    const wasAsked = screen.includes(question);
    screen += text;
    watch(screen);
    if (!wasAsked && screen.includes(question)) child.stdin.write(`${answer}\r`);
  });
  const [status] = await once(child, 'close');
  return { status, screen };
}

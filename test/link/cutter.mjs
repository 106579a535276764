// `cutter.mjs PLAN RECORD COMMAND...` runs COMMAND, and appends to the file RECORD all that passes either way. While the
// file PLAN exists, the first bytes that hold its text are dropped, and the command is killed.
import { spawn } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync, rmSync } from 'node:fs';

const [plan, record, program, ...args] = process.argv.slice(2);
const child = spawn(program, args, { stdio: ['pipe', 'pipe', 'inherit'] }).on('close', (status) =>
  process.exit(status),
);

function pass(from, to) {
  from.on('end', () => to.end());
  from.on('data', (bytes) => {
    if (existsSync(plan) && bytes.includes(readFileSync(plan))) {
      rmSync(plan);
      child.kill('SIGKILL');
      process.exit(255);
    }
    appendFileSync(record, bytes);
    to.write(bytes);
  });
}

pass(process.stdin, child.stdin);
pass(child.stdout, process.stdout);

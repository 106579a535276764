// One program with several roles. Each loads only what it needs.
import type { ServeMcp } from './cli/main.ts';

const serveMcp: ServeMcp = async (options) => (await import('./mcp/server.ts')).serveMcp(options);

async function runCommand(args: string[]): Promise<void> {
  const run = async (): Promise<void> => (await import('./cli/main.ts')).runCli(args, serveMcp);
  // This is only a guess, and a wrong one costs nothing but time.
  const startsJob =
    ['ask', 'review', 'codex', 'search'].includes(args.find((word) => !word.startsWith('-')) ?? '') &&
    !args.includes('--dry-run');
  return startsJob ? (await import('./jobs/worker-process.ts')).withEarlyWorker(run) : run();
}

async function main(args: string[]): Promise<void> {
  switch (args[0]) {
    case 'worker':
      return (await import('./operations/runners.ts')).runWorker();
    case 'native':
      return (await import('./chrome/main.ts')).serveChrome();
    case 'popup':
      return (await import('./chrome/popup-caller.ts')).servePopupCalls();
    case 'lend':
      return (await import('./link/saved.ts')).serveSavedLink(args[1] ?? '');
    case 'borrow':
      return (await import('./link/borrow.ts')).serveBorrower((await import('./chrome/popup-face.ts')).openPopupFace);
    case 'hook':
      return args[1] === 'run' ? (await import('./cli/hook-run.ts')).runHook(args.slice(2)) : runCommand(args);
    default:
      // Agents start a bare `mcp` and wait for it, and that needs no parser.
      return args.join(' ') === 'mcp' ? serveMcp({}) : runCommand(args);
  }
}

void main(process.argv.slice(2));

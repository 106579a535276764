// One program with several roles. Each loads only what it needs.
import { argv } from 'node:process';

const args = argv.slice(2);

if (args[0] === 'worker') {
  const [{ serveWorker }, { loadRunner }] = await Promise.all([
    import('./jobs/worker.ts'),
    import('./operations/runners.ts'),
  ]);
  await serveWorker(loadRunner);
} else if (args[0] === 'native') {
  const { serveChrome } = await import('./chrome/main.ts');
  await serveChrome();
} else if (args[0] === 'popup') {
  const { servePopupCalls } = await import('./chrome/popup-caller.ts');
  await servePopupCalls();
} else {
  const { runCli } = await import('./cli/main.ts');
  await runCli(args, async (options) => (await import('./mcp/server.ts')).serveMcp(options));
}

// One program with several roles. Each loads only what it needs.
async function main(args: string[]): Promise<void> {
  switch (args[0]) {
    case 'worker':
      return (await import('./jobs/worker.ts')).serveWorker((await import('./operations/runners.ts')).loadRunner);
    case 'native':
      return (await import('./chrome/main.ts')).serveChrome();
    case 'popup':
      return (await import('./chrome/popup-caller.ts')).servePopupCalls();
    default:
      return (await import('./cli/main.ts')).runCli(args, async (options) =>
        (await import('./mcp/server.ts')).serveMcp(options),
      );
  }
}

void main(process.argv.slice(2));

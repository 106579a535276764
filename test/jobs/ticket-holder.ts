// A process that takes turns on a queue and logs them. With `rounds` of 0 it keeps its first turn until it is killed.
import { appendFileSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { exclusively } from '../../native-host/jobs/tickets.ts';

const [queue, log, rounds] = process.argv.slice(2);
if (rounds === '0') await exclusively([queue], () => (console.log('held'), new Promise(() => {})));
for (let round = 0; round < Number(rounds); round++) {
  await exclusively([queue], async () => {
    appendFileSync(log, '(');
    await nextTurn();
    appendFileSync(log, ')');
  });
}

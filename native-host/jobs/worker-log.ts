// A worker's standard error is a file, which moves into its job's folder. What the worker writes there is redacted.
// Node itself writes there only when it crashes, and then no content.
import { renameSync, statSync, writeSync } from 'node:fs';
import { inspect } from 'node:util';
import { describeError, Failure } from '../../shared/errors/index.ts';
import { VERSION } from '../../shared/identity.ts';
import { ifPresent, removePath } from '../system/files.ts';
import { jobPath } from './store.ts';

export type WorkerLog = {
  moveTo(job: string): void;
  /** Logs a fault of dualbrain's own, and gives it with the log's place. Any other error passes through. */
  record(error: unknown): unknown;
};

/** `clean` redacts. */
export function openWorkerLog(clean: (text: string) => string): WorkerLog {
  let path = process.env.DUALBRAIN_WORKER_LOG ?? '';
  delete process.env.DUALBRAIN_WORKER_LOG;
  process.stderr.write = (chunk: string | Uint8Array): boolean => {
    try {
      writeSync(2, clean(Buffer.from(chunk).toString()));
    } catch {
      // A full disk must not turn one fault into another.
    }
    return true;
  };
  process.on('exit', () => ifPresent(() => statSync(path).size === 0 && removePath(path)));
  return {
    moveTo(job) {
      const target = jobPath(job, `worker-${Date.now()}.log`);
      try {
        renameSync(path, target);
        path = target;
      } catch {
        // Windows may hold on to an open file, and the log is as good where it is.
      }
    },
    record(error) {
      const { code, message } = describeError(error);
      if (code !== 'internal') return error;
      console.error(`${new Date().toISOString()} dualbrain ${VERSION}, Node ${process.version}\n${inspect(error)}`);
      return new Failure(code, clean(message), `The log is ${path}`);
    },
  };
}

import { browserErrors } from '../../shared/errors/browser.ts';
import { describeError, type ErrorCode, type ErrorInfo, Failure } from '../../shared/errors/index.ts';

/** Their next step is to be taken here, and their own words may quote this machine's settings. */
const OF_THIS_MACHINE: ErrorCode[] = [
  'not_set_up',
  'extension_missing',
  'no_browser',
  'version_mismatch',
  'bad_selector',
  'daily_message_limit',
];

/** An error as a borrower may read it. Only what is about ChatGPT keeps its words, since any other may hold a path. */
export function errorForBorrower(thrown: unknown): ErrorInfo {
  const { code, message } = describeError(thrown);
  if (OF_THIS_MACHINE.includes(code))
    return { code, message: `On the browser's machine: ${new Failure(code).message}` };
  if (code in browserErrors || code.startsWith('link_')) return { code, message };
  const cause = `The browser's machine could not serve this (${code}).`;
  return describeError(new Failure('link_failed', cause, 'Run `dualbrain doctor` there.'));
}

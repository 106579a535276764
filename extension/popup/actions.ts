// What a button does: one call at a time, a confirmation where the host demands one, and the error if it fails.
import type { ErrorInfo } from '../../shared/errors/index.ts';
import { call, type Input, type OperationName, type Result } from './background-link.ts';
import { forgetResults } from './query.ts';
import { redraw } from './screen.ts';
import { confirm, type Question } from './views/confirm.ts';

const running = new Set<string>();
let failure: { place: string; error: ErrorInfo } | undefined;

/** `place` names the control, and so where its error shows. */
export async function act<Name extends OperationName>(
  place: string,
  name: Name,
  input: Input<Name>,
  question?: Question,
): Promise<Result<Name>['value']> {
  if (running.has(place)) return undefined;
  running.add(place);
  failure = undefined;
  redraw();
  let result = await call(name, input);
  if (question && result.error?.code === 'confirmation_needed') {
    result = (await confirm(question)) ? await call(name, input, true) : {};
  }
  if (result.error) failure = { place, error: result.error };
  running.delete(place);
  forgetResults();
  redraw();
  return result.value;
}

export function isBusy(place: string): boolean {
  return running.has(place);
}

export function errorAt(place: string): ErrorInfo | undefined {
  return failure?.place === place ? failure.error : undefined;
}

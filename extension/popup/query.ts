import { call, hostsLost, type Input, type OperationName, type Result } from './background-link.ts';
import { redraw } from './screen.ts';

/** While a newer result is on its way, the last one on the same subject stands, with `isCurrent` false. */
export type Loaded<Name extends OperationName> = Result<Name> & { isCurrent: boolean };

type Query<Name extends OperationName> = (input: Input<Name>, subject?: string, version?: string) => Loaded<Name>;

let changes = 0;

/** Has every query asked again, after something was changed. */
export function forgetResults(): void {
  changes++;
}

/**
 * Lets a view read an operation's result. The host is asked whenever the input or `version` is new, one call at a
 * time. `quietMs` lets typing pause first.
 */
export function query<Name extends OperationName>(name: Name, quietMs = 0): Query<Name> {
  let known: { key: string; subject?: string; result: Result<Name> } | undefined;
  let wanted: string | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let asking = Promise.resolve();

  return (input, subject, version) => {
    const key = JSON.stringify([input, version, changes, hostsLost]);
    const last = known?.subject === subject ? known : undefined;
    const ask = async (): Promise<void> => {
      if (key !== wanted) return;
      known = { key, subject, result: await call(name, input) };
      redraw();
    };
    if (key !== wanted) {
      wanted = key;
      clearTimeout(timer);
      timer = setTimeout(() => void (asking = asking.then(ask)), last ? quietMs : 0);
    }
    return { ...last?.result, isCurrent: last?.key === key };
  };
}

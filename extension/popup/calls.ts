// How views read from the host and act on it. Results and errors belong to the view that asked, and go with it.
import { signal } from '@preact/signals';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { ErrorInfo } from '../../shared/errors/index.ts';
import { call, type InputOf, type OperationName, rereadBoard, type ResultOf } from './background-link.ts';
import { confirm, type Confirmation } from './views/dialog.tsx';

const TYPING_PAUSE_MS = 250;
const STALE_CHECK_MS = 3000;

const changes = signal(0);

/** Has the board and every query read again. */
export function refresh(): void {
  changes.value++;
  rereadBoard();
}

// The person may have been editing files, or running commands.
document.addEventListener('visibilitychange', () => document.hidden || refresh());

/** While a newer result is on its way, the last one on the same subject stands, with `isCurrent` false. */
export type QueryState<Name extends OperationName> = ResultOf<Name> & { isCurrent: boolean };

type QueryOptions<Name extends OperationName> = {
  subject?: string;
  /** A change of it has the host asked again. */
  version?: string;
  /** The input changes with each key, so it waits for a pause. */
  isTyped?: boolean;
  /** Asks again this long after each answer, while the page is in view. */
  repeatMs?: number;
  /** Limits that to some results. */
  repeatsIf?: (result: ResultOf<Name>) => boolean;
};

/** Asks whenever the input is new, one call at a time. With no input it asks nothing. */
export function useQuery<Name extends OperationName>(
  name: Name,
  input: InputOf<Name> | undefined,
  { subject, version, isTyped, repeatMs, repeatsIf = () => true }: QueryOptions<Name> = {},
): QueryState<Name> {
  const key = JSON.stringify([input, version, changes.value]);
  const [known, setKnown] = useState<{ key: string; subject?: string; result: ResultOf<Name> }>();
  const queue = useRef(Promise.resolve());
  const last = input && known?.subject === subject ? known : undefined;

  useEffect(() => {
    if (!input) return undefined;
    let isWanted = true;
    const askIn = (ms: number): unknown => setTimeout(() => void (queue.current = queue.current.then(ask)), ms);
    const ask = async (): Promise<void> => {
      if (!isWanted) return;
      const result = await call(name, input);
      setKnown({ key, subject, result });
      if (repeatMs && repeatsIf(result) && !document.hidden) askIn(repeatMs);
    };
    askIn(last && isTyped ? TYPING_PAUSE_MS : 0);
    return () => void (isWanted = false);
  }, [key]);

  return { ...last?.result, isCurrent: last?.key === key };
}

/**
 * Has every query read again once a review's files have changed, or changed back. Nothing tells the host of an edit, so
 * it is asked every few seconds. `shown` is what the page now takes to be so.
 */
export function useStaleCheck(id: string | undefined, shown: boolean | null | undefined): boolean | null | undefined {
  const { value } = useQuery('job stale', id ? { id } : undefined, { subject: id, repeatMs: STALE_CHECK_MS });
  useEffect(() => {
    if (value !== undefined && value !== shown) refresh();
  }, [value]);
  return value;
}

export type Actor = {
  /**
   * One call at a time. If the host wants a confirmation, the dialog asks for it. `true` stands for one that the view
   * has obtained itself.
   */
  act<Name extends OperationName>(
    this: void,
    name: Name,
    input: InputOf<Name>,
    confirmation?: Confirmation | true,
  ): Promise<ResultOf<Name>['value']>;
  isBusy: boolean;
  error?: ErrorInfo;
};

/** An error shows only as long as the `subject` is the one that it was about. */
export function useActor(subject?: string): Actor {
  const [state, setState] = useState<{ isBusy: boolean; subject?: string; error?: ErrorInfo }>({ isBusy: false });
  const isRunning = useRef(false);

  const act: Actor['act'] = async (name, input, confirmation) => {
    if (isRunning.current) return undefined;
    isRunning.current = true;
    setState({ isBusy: true });
    let result = await call(name, input, confirmation === true);
    if (typeof confirmation === 'object' && result.error?.code === 'confirmation_needed')
      result = (await confirm(confirmation)) ? await call(name, input, true) : {};
    isRunning.current = false;
    setState({ isBusy: false, subject, error: result.error });
    refresh();
    return result.value;
  };
  return { act, isBusy: state.isBusy, error: state.subject === subject ? state.error : undefined };
}

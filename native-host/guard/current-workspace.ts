// The workspace of the operation or job that is under way. It follows every call and `await`, so that `redact` knows
// whose secrets to mask without being told, also in a server that works for several workspaces at once.
import { AsyncLocalStorage } from 'node:async_hooks';

type Current = { root?: string };

const current = new AsyncLocalStorage<Current>();

/** Runs an operation, which calls `enter` as soon as it knows its workspace. */
export function withWorkspace<T>(work: (enter: (root: string) => void) => T): T {
  const state: Current = {};
  return current.run(state, work, (root: string) => void (state.root = root));
}

/** With no `root`, nothing is known of any workspace while it runs. */
export function inWorkspace<T>(root: string | undefined, work: () => T): T {
  return current.run({ root }, work);
}

export function currentRoot(): string | undefined {
  return current.getStore()?.root;
}

/** Caches what is read of the current workspace until the operation or step ends. Any other is read each time. */
export function cachedForWorkspace<T extends object>(read: (root: string) => T): (root: string) => T {
  const cache = new WeakMap<Current, { root: string; value: T }>();
  return (root) => {
    const state = current.getStore();
    if (state?.root !== root) return read(root);
    if (cache.get(state)?.root !== root) cache.set(state, { root, value: read(root) });
    return cache.get(state)?.value as T;
  };
}

/** Lets the page react. Unlike a timer, a message is not delayed in a hidden tab. */
export function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(undefined);
  });
}

type ChangeListener = (changes: MutationRecord[]) => void;

const listeners = new Set<ChangeListener>();
const observer = new MutationObserver((changes) => [...listeners].forEach((listener) => listener(changes)));
let observed = new WeakSet<Node>();

/** Gives a function that stops listening. */
export function observePage(listener: ChangeListener): () => void {
  listeners.add(listener);
  observeRoot(document);
  return () => {
    listeners.delete(listener);
    if (listeners.size > 0) return;
    observer.disconnect();
    observed = new WeakSet();
  };
}

/** Changes inside a shadow root do not reach an observer of the document. */
export function observeRoot(root: Node): void {
  if (listeners.size === 0 || observed.has(root)) return;
  observed.add(root);
  observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
}

/** Waits for `find` to give something. A hidden tab may stretch `ms`, so the worker keeps a deadline of its own. */
export function waitFor<T>(find: () => T | undefined | null | false, ms: number): Promise<T | undefined> {
  return new Promise((resolve) => {
    const end = (value?: T): void => {
      stopObserving();
      clearTimeout(timer);
      resolve(value);
    };
    const check = (): void => {
      const found = find();
      if (found) end(found);
    };
    const stopObserving = observePage(check);
    const timer = setTimeout(() => end(find() || undefined), ms);
    check();
  });
}

/** Ends after the page's own shorter timers, however a hidden tab stretches them. */
export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

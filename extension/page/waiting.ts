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

export function observePage(onChange: MutationCallback): MutationObserver {
  const observer = new MutationObserver(onChange);
  observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
  return observer;
}

/** Waits for `find` to give something. A hidden tab may stretch `ms`, so the worker keeps a deadline of its own. */
export function waitFor<T>(find: () => T | undefined | null | false, ms: number): Promise<T | undefined> {
  return new Promise((resolve) => {
    const end = (value?: T): void => {
      observer.disconnect();
      clearTimeout(timer);
      resolve(value);
    };
    const check = (): void => {
      const found = find();
      if (found) end(found);
    };
    const observer = observePage(check);
    const timer = setTimeout(() => end(find() || undefined), ms);
    check();
  });
}

/** Ends after the page's own shorter timers, however a hidden tab stretches them. */
export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

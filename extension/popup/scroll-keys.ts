// Only a page's middle scrolls. The focus is often on a button above or below it, where the browser finds nothing to scroll.
const SCROLL_KEYS = ['ArrowDown', 'ArrowUp', 'PageDown', 'PageUp', 'Home', 'End'];

export function forwardScrollKeys(): void {
  addEventListener('keydown', ({ key, target }) => {
    if (!SCROLL_KEYS.includes(key) || (target as Element).closest('.content, input, select, dialog')) return;
    // The browser scrolls whatever has the focus once this handler returns.
    document.querySelector<HTMLElement>('.content')?.focus({ preventScroll: true });
  });
}

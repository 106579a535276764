/**
 * One press of a control. A native button acts on the click, and any other may act on an earlier event of a press, so
 * that gets them all, until it `hasActed`.
 */
export function press(control: HTMLElement, hasActed: () => boolean): void {
  if (control.matches('button, input')) return control.click();
  const init = { bubbles: true, cancelable: true, composed: true };
  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click']) {
    control.dispatchEvent(new PointerEvent(type, { ...init, pointerType: 'mouse', isPrimary: true }));
    if (hasActed()) return;
  }
}

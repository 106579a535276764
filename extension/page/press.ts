const EVENTS = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click'];

/** One press of a control that may act on any event of it. It ends once the control `hasActed`, as it may then be another. */
export function press(control: HTMLElement, hasActed: () => boolean): void {
  const init = { bubbles: true, cancelable: true, composed: true, pointerType: 'mouse', isPrimary: true };
  for (const type of EVENTS) {
    control.dispatchEvent(new PointerEvent(type, init));
    if (hasActed()) return;
  }
}

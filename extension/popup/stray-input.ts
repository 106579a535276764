// A press often puts another control where the pressed one was: the next row, or a dialog's button. The rest of a
// double click, or of a key that is held down, was not meant for that one.

/** The slowest double click that a system can be set to accept. */
const DOUBLE_CLICK_MS = 1000;
const DOUBLE_CLICK_PIXELS = 4;

/** A control with `data-repeats` is meant to be pressed several times over. */
const controlOf = ({ target }: Event): Element | null => (target as Element).closest('button:not([data-repeats]), a');

export function ignoreStrayInput(): void {
  let last: { click: MouseEvent; control: Element | null } | undefined;

  addEventListener('pointermove', ({ screenX, screenY }) => {
    if (last && Math.hypot(screenX - last.click.screenX, screenY - last.click.screenY) > DOUBLE_CLICK_PIXELS)
      last = undefined;
  });
  function isStray(press: MouseEvent): boolean {
    const control = controlOf(press);
    const isQuick = last !== undefined && press.timeStamp - last.click.timeStamp < DOUBLE_CLICK_MS;
    return control !== null && (press.detail > 1 || (isQuick && control !== last?.control));
  }

  // The focus moves when the button goes down, and what is typed next would then press that control.
  addEventListener('mousedown', (press) => isStray(press) && ignore(press), true);
  addEventListener(
    'click',
    (click) => {
      // A key's click has no count.
      if (click.detail === 0) return;
      if (isStray(click)) ignore(click);
      else last = { click, control: controlOf(click) };
    },
    true,
  );
  addEventListener('keydown', (key) => key.repeat && key.key === 'Enter' && controlOf(key) && ignore(key), true);
}

function ignore(event: Event): void {
  event.preventDefault();
  event.stopPropagation();
}

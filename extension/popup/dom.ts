// Views describe the page, and `render` changes only what differs, so that focus, selection, scrolling and typing
// survive a live update. Text can only ever become a text node.
import { printable } from '../../shared/printable.ts';

type Tag = keyof HTMLElementTagNameMap;

type Props<T extends Tag> = Partial<Omit<HTMLElementTagNameMap[T], 'innerHTML' | 'outerHTML' | 'list'>> & {
  /** Identifies the element among its siblings. By default its position does. */
  key?: string;
  list?: string;
};

export type View = { tag: Tag; className: string; props: Record<string, unknown>; children: Child[] };

/** A child that is left out keeps its position. */
export type Child = View | string | false | null | undefined;

/** `h('p.hint', {}, 'Text')` stands for `<p class="hint">Text</p>`. */
export function h<T extends Tag>(selector: T | `${T}.${string}`, props: Props<T>, ...children: Child[]): View {
  const [tag, ...classes] = selector.split('.');
  return { tag: tag as Tag, className: classes.join(' '), props, children };
}

type Drawn = { node: HTMLElement | Text; child: View | string };

const drawnIn = new WeakMap<HTMLElement, Map<string, Drawn>>();

export function render(parent: HTMLElement, children: Child[]): void {
  const before = drawnIn.get(parent) ?? new Map<string, Drawn>();
  const after = new Map<string, Drawn>();
  for (const [position, child] of children.entries()) {
    if (!child) continue;
    const id = identity(child, position);
    after.set(id, { node: update(child, before.get(id)), child });
    before.delete(id);
  }
  for (const { node } of before.values()) node.remove();
  let next = parent.firstChild;
  for (const { node } of after.values()) {
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
  drawnIn.set(parent, after);
}

/** An element is reused only with the same set of properties, so none is ever left over. */
function identity(child: View | string, position: number): string {
  if (typeof child === 'string') return String(position);
  const { key = position } = child.props as { key?: string };
  return [key, child.tag, ...Object.keys(child.props)].join(' ');
}

function update(child: View | string, drawn?: Drawn): HTMLElement | Text {
  if (typeof child === 'string') {
    const text = drawn?.node ?? new Text();
    if (drawn?.child !== child) text.textContent = printable(child);
    return text;
  }
  const element = (drawn?.node as HTMLElement | undefined) ?? document.createElement(child.tag);
  // Children first: a <select> takes a value only once it has the option.
  render(element, child.children);
  for (const [name, value] of Object.entries({ className: child.className, ...child.props })) {
    if (name === 'list') element.setAttribute(name, value);
    else if (name !== 'key' && Reflect.get(element, name) !== value) Reflect.set(element, name, value);
  }
  return element;
}

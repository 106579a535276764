export function escape(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;').replaceAll('"', '&quot;');
}

export function element(html: string): HTMLElement {
  const template = document.createElement('template');
  template.innerHTML = html.trim();
  return document.adoptNode(template.content.firstElementChild as HTMLElement);
}

/** `html` if `condition` holds, else nothing. */
export const when = (condition: unknown, html: string): string => (condition ? html : '');

export const icon = (path = 'M3 3h14v14H3z'): string =>
  `<svg viewBox="0 0 20 20" aria-hidden="true"><path d="${path}"></path></svg>`;

/** An icon button. */
export const button = (label: string, attributes = ''): string =>
  `<button type="button" aria-label="${label}" ${attributes}>${icon()}</button>`;

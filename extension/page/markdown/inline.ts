import { attributeWithin, textOf, within } from '../dom.ts';
import type { Selectors } from '../selectors.ts';
import { textNodes } from '../tree.ts';

/** The TeX source. The Copy button's version of it has altered escapes. */
export function math(selectors: Selectors, element: Element): { markdown: string; isBlock: boolean } {
  const source =
    element.querySelector(selectors.tex)?.textContent ??
    attributeWithin(element, 'data-math-source') ??
    element.ariaLabel ??
    // With no source at all, one of the two layers must do.
    textOf(element.querySelector('math') ?? element);
  const isBlock = within(element, selectors.displayMath) !== null;
  return { markdown: isBlock ? `$$\n${source.trim()}\n$$` : `$${source.trim()}$`, isBlock };
}

/** A pill shows a site's name and "+2". The newest renderer's has no URL. */
export function citation(pill: Element): string {
  const [label] = textNodes(pill, (part) => part.matches('svg, style, .sr-only'));
  const name = escapeMarkdown(textOf(label).replace(/\s*\+\d+$/, ''));
  const href = attributeWithin(pill, 'href');
  return href ? link(name, href) : name && `(${name})`;
}

export function link(text: string, href: string): string {
  const url = withoutTracking(href);
  if (!text || withoutTracking(text.replaceAll('\\', '')) === url) return url;
  return `[${text}](${/[\s()]/.test(url) ? `<${url}>` : url})`;
}

function withoutTracking(url: string): string {
  return url.replace(/\?([^#]*)/, (_, query: string) => {
    const kept = query.split('&').filter((parameter) => parameter !== 'utm_source=chatgpt.com');
    return kept.length > 0 ? `?${kept.join('&')}` : '';
  });
}

/** Escapes only what Markdown would misread, since an agent reads the result as it stands: `a_b` and `x[0]` stay. */
export function escapeMarkdown(text: string): string {
  // A reviewer may send its JSON without a fence.
  if (/"\w+"\s*:/.test(text)) return text;
  return text
    .replaceAll(/\\(?=[!-/:-@[-`{-~])|`|<(?=[a-z/!])|&(?=#?\w+;)|\](?=\()|~(?=~)/gi, '\\$&')
    .replaceAll(/\*+|_+/g, (run, at: number, whole: string) => {
      const around = `${whole[at - 1] ?? ' '}${whole[at + run.length] ?? ' '}`;
      const isHarmless = /^\s\s$/.test(around) || (run.startsWith('_') && /^[\p{L}\p{N}]{2}$/u.test(around));
      const isAlone = whole.indexOf(run.charAt(0)) === at && !whole.includes(run.charAt(0), at + run.length);
      return isHarmless || isAlone ? run : run.replaceAll(/./g, '\\$&');
    })
    .replace(/^(?:#{1,6} |[-+*] |>|={3,}$|-{3,}$)/, '\\$&')
    .replace(/^(\d+)([.)] )/, '$1\\$2');
}

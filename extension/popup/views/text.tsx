// The ways in which text is shown.
import { signal } from '@preact/signals';
import { type ComponentChildren, createContext } from 'preact';
import { useContext, useMemo } from 'preact/hooks';
import { program } from '../program.ts';

const MASK = /(\*{3}REDACTED\*{3}\[[0-9a-f]+\])/;

/** A linked machine's commands are to be run there, where the program has another path. */
export const IsFarJob = createContext(false);

/** Words in which backticks mark code. In dualbrain's own, a command starts as it must to work in a terminal. */
export function Prose({ text, isOwn = true }: { text: string; isOwn?: boolean }): ComponentChildren {
  const command = useContext(IsFarJob) ? undefined : program.value;
  const runnable = (code: string): string => (isOwn && command ? code.replace(/^dualbrain(?= )/, () => command) : code);
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? <code>{runnable(part)}</code> : part));
}

/** A line break in a name must not pass for a second entry. */
export const Path = ({ path }: { path: string }): ComponentChildren => (
  <span class="path">{path.replaceAll('\n', '\\n')}</span>
);

const toHtml = signal<(text: string) => string>();

/** The list paints without the parser. A page that shows Markdown waits for this. */
export function isMarkdownReady(): boolean {
  if (!toHtml.value) void import('../markdown.ts').then(({ markdownToHtml }) => (toHtml.value = markdownToHtml));
  return toHtml.value !== undefined;
}

export function Markdown({ text }: { text: string }): ComponentChildren {
  const html = useMemo(() => toHtml.value?.(text) ?? '', [text]);
  return <div class="markdown" dangerouslySetInnerHTML={{ __html: html }} />;
}

/**
 * A message as it is sent, with each masked secret marked. It is in blocks of lines, so that only those in view are
 * laid out. A megabyte at once takes seconds.
 */
export function ExactText({ text }: { text: string }): ComponentChildren {
  const block = (lines: string): ComponentChildren => (
    <span class="block">
      {lines.split(MASK).map((piece, index) => (index % 2 === 1 ? <mark>{piece}</mark> : piece))}
    </span>
  );
  return useMemo(() => <pre class="exact">{text.match(/(?:[^\n]*\n|[^\n]+){1,100}/g)?.map(block)}</pre>, [text]);
}

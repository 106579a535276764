// Makes a model's Markdown safe to post: its prose draws no HTML, image or disguised link, and mentions no one. Its
// code stays exactly as it is, so that it can be pasted.
//
// Renderers disagree on where code starts. So each piece of code is written anew in a form that they all read alike,
// and no backtick or fence is left in the prose.
import { fromMarkdown } from 'mdast-util-from-markdown';
import { fenceFor, inlineCode } from '../../../shared/text.ts';

type Node = ReturnType<typeof fromMarkdown> | ReturnType<typeof fromMarkdown>['children'][number];
type Code = Extract<Node, { type: 'code' | 'inlineCode' }>;

const WORD_JOINER = '\u2060';
const ACTIVE = /<(?=[a-z/!?])|\](?=[(:])|(?<![a-z\d])@(?=\w)|&(?=#|commat)|~(?=~~)/gi;

/** The joiner turns these into plain text, so the parser must not see them either. */
const DEFUSED = ['htmlFlow', 'htmlText', 'autolink', 'definition', 'labelStartImage', 'labelStartLink'];

/** GitHub draws or applies a block in these languages, and does not show it as code. */
const ACTIVE_LANGUAGE = /^(?:suggestion|mermaid|math|geojson|topojson|stl)/i;

const TABLE_RULE = /\|[ \t:]*-|-[ \t:]*\|/;

export function codeBlock(code: string, language = ''): string {
  const fence = fenceFor(code);
  return `${fence}${language}\n${code}${code && '\n'}${fence}`;
}

export const inert = (text: string): string => rewrite(text, DEFUSED);

/** For a heading or a list item, where no block can start. */
export const inertLine = (text: string): string =>
  rewrite(text.replaceAll(/\s+/g, ' '), [...DEFUSED, 'codeFenced', 'codeIndented']);

function rewrite(given: string, disabled: string[]): string {
  // The parser's offsets do not count a leading BOM.
  const text = given.replace(/^\uFEFF+/, '').replaceAll(/\r\n?/g, '\n');
  const hasTable = TABLE_RULE.test(text);
  let [written, from] = ['', 0];
  for (const code of codeIn(fromMarkdown(text, { extensions: [{ disable: { null: disabled } }] }))) {
    const before = text.slice(from, code.position?.start.offset);
    if (code.type === 'code') {
      const language = /^[\w+#-]+$/.test(code.lang ?? '') && !ACTIVE_LANGUAGE.test(code.lang ?? '') ? code.lang : '';
      written += `${prose(before).trimEnd()}\n\n${codeBlock(code.value, language ?? '')}\n`;
    } else {
      // GitHub ends a table's cell inside code, and takes a backtick for a part of the address before it.
      const lastWord = before.split(/[ \n]/).at(-1) ?? '';
      if ((hasTable && code.value.includes('|')) || /:\/\/|www\./i.test(lastWord)) continue;
      written += prose(before) + inlineCode(code.value.replaceAll('\n', ' '));
    }
    from = code.position?.end.offset ?? from;
  }
  return (written + prose(text.slice(from))).trim();
}

function codeIn(node: Node): Code[] {
  if (node.type === 'code' || node.type === 'inlineCode') return [node];
  return 'children' in node ? node.children.flatMap(codeIn) : [];
}

function prose(text: string): string {
  return text.replaceAll(/\\.|`/g, (found) => (found === '`' ? '\\`' : found)).replaceAll(ACTIVE, `$&${WORD_JOINER}`);
}

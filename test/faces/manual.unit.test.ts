import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { marked } from 'marked';
import { expect, test } from 'vitest';

const ROOT = join(import.meta.dirname, '../..');
const PACKAGED = ['README.md', 'LICENSE', ...JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).files];
const PAGES = [
  'README.md',
  'README.zh-CN.md',
  'CHANGELOG.md',
  ...readdirSync(join(ROOT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

function tokensOf(path, ...types) {
  const found = [];
  void marked.walkTokens(marked.lexer(readFileSync(path, 'utf8')), (token) => {
    if (types.includes(token.type)) found.push(token);
  });
  return found;
}

const anchorOf = ({ text }) =>
  text
    .toLowerCase()
    .replaceAll(/[^\w -]/g, '')
    .replaceAll(' ', '-');

test.each(PAGES)('every link in %s leads to a file and a heading that the package has', (page) => {
  const path = join(ROOT, page);
  const broken = tokensOf(path, 'link', 'image')
    .map(({ href }) => href)
    .filter((href) => !/^https?:/.test(href))
    .filter((href) => {
      const [file, anchor] = href.split('#');
      const target = file ? join(dirname(path), file) : path;
      const isPackaged = PACKAGED.includes(relative(ROOT, target).split(sep)[0]);
      return (
        !isPackaged || !existsSync(target) || (anchor && !tokensOf(target, 'heading').map(anchorOf).includes(anchor))
      );
    });
  expect(broken).toEqual([]);
});

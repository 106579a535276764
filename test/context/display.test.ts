import { mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { describe, expect, onTestFinished, test } from 'vitest';
import { displayTogether, lineInFile } from '../../native-host/context/display/display.ts';
import { decode } from '../../native-host/system/decode.ts';
import { createSandbox } from '../support/sandbox.ts';
import { ownWords } from '../../native-host/dialogue/messages.ts';
import { redact } from '../../native-host/guard/redact.ts';
import { editsNow, excuses, lines, sandbox, scratchFolder, sent, snapshotOf, token } from './support.ts';

describe('source that is not UTF-8', () => {
  const source = (comment: string, limit: number) =>
    `// ${comment}\r\nString key = "${token()}";\r\nint limit = ${limit};\r\n${lines(3, '// The usual line')}`;

  const declaring = (encoding: string) => ({ '.gitattributes': `*.java encoding=${encoding}\n` });
  const dryRun = async (cwd: string, ...args: string[]) => (await sandbox.json([...args, '--dry-run'], { cwd })).value;

  test.each([
    ['latin1', 'Müller prüft die Größe', false],
    ['gbk', '检查用户是否已经登录', false],
    ['shift_jis', 'ユーザーの一覧を表示する', false],
    ['cp1250', 'zażółć gęślą', false],
    ['windows-1254', 'şifre değişti', false],
    ['UTF-16LE', 'café', false],
    ['UTF-16LE', 'café', true],
    ['UTF-16BE', 'café', true],
    ['UTF-32LE', 'café', true],
  ])(
    'is reviewed and redacted like any other, by its BOM or as declared: %s, %s',
    async (encoding, comment, addBOM) => {
      const repo = sandbox.repository({
        ...declaring(addBOM ? 'latin1' : encoding),
        'A.java': iconv.encode(source(comment, 1), encoding, { addBOM }),
      });
      repo.write({ 'A.java': iconv.encode(source(comment, 2), encoding, { addBOM }) });
      const snapshot = await snapshotOf(repo.root);
      expect(snapshot.notShown).toEqual([]);
      expect(snapshot.files[0].title).toBe(`A.java (modified; encoded in ${encoding})`);
      expect(snapshot.files[0].diff).toContain(` // ${comment}\n String key = "***REDACTED***`);
      expect(snapshot.files[0].diff).toContain('\n-int limit = 1;\n+int limit = 2;\n');
    },
  );

  test('is read as `working-tree-encoding` says, and committing it leaves the review fresh', async () => {
    const inPolish = (limit: number) => ({ 'a.c': iconv.encode(`// błąd\nint limit = ${limit};\n`, 'cp1250') });
    const repo = sandbox.repository({ '.gitattributes': '*.c working-tree-encoding=CP1250\n', ...inPolish(1) });
    repo.write(inPolish(2));
    const snapshot = await snapshotOf(repo.root);
    expect(snapshot.files[0].title).toBe('a.c (modified; encoded in CP1250)');
    expect(snapshot.files[0].diff).toContain(' // błąd\n-int limit = 1;\n+int limit = 2;');
    repo.commit();
    expect(await editsNow(snapshot)).toEqual(snapshot.survey.reviewed);
  });

  test('is sent without the lines that do not decode, and a changed one prevents an approval until it is declared', async () => {
    const path = 'my app/[id].java';
    const java = (word: string, limit: number) => ({
      [path]: iconv.encode(`int limit = ${limit};\n// 密码: ${word}\nint end;\n`, 'gbk'),
    });
    const repo = sandbox.repository(java('Walrus2024', 1));
    repo.write(java('Walrus2024', 2));
    const beside = await dryRun(repo.root, 'review');
    expect(beside.notShown).toEqual([]);
    expect(beside.message).toMatch(/limit = 2;\n.*unknown encoding is left out.*\n.*int end/);

    repo.write(java('Walrus2025', 2));
    const changed = await dryRun(repo.root, 'review');
    expect(changed.notShown).toMatchObject([{ path, excused: false }]);
    expect(changed.message).toContain('limit = 2');

    repo.write({ '.gitattributes': /`(.*)`/.exec(changed.notShown[0].reason)![1].replace('NAME', 'GBK') });
    const declared = await dryRun(repo.root, 'review');
    expect(declared.notShown).toEqual([]);
    expect(declared.message).toContain('密码: ***REDACTED');
    expect((await dryRun(repo.root, 'ask', 'Why?', '-f', path)).message).toContain('密码: ***REDACTED');
    for (const { message } of [beside, changed, declared]) expect(message).not.toContain('Walrus');
  });

  test.each([
    [
      'a.log',
      Buffer.concat([Buffer.from('密码: Summer2024\n'), Buffer.from('完成').subarray(0, 4)]),
      /^密码: \*{3}RED/,
    ],
    ['a.csv', Buffer.from('pr\xe9nom,password,id\nann,Summer2024,1\n', 'latin1'), /\nann,\*{3}RED/],
    [
      'a.log',
      Buffer.concat([Buffer.from('ok\n'), Buffer.from('password: Summer2024', 'utf16le')]),
      /^ok\n\[a line[^\n]*$/,
    ],
  ])('has its secrets masked beside a line that does not decode: %s (%#)', (path, bytes, expected) => {
    expect(redact(decode(bytes).text, path)).toMatch(expected);
  });

  test.each(['base64', 'HEX', 'no-such'])('is not read as %s', (name) => {
    expect(decode(Buffer.from('one\n\xe9', 'latin1'), () => name)).toEqual({ text: 'one\n\udce9' });
  });

  test("in a command's output is read as the setting says, and left out without it", async () => {
    const own = createSandbox();
    onTestFinished(() => own.dispose());
    const cwd = own.repository({ 'out.txt': iconv.encode('one\n测试失败\n', 'gbk') }).root;
    const command = ['run', '--', process.execPath, '-e', 'void process.stdout.write(fs.readFileSync("out.txt"))'];
    expect((await own.json(command, { cwd })).value.output).toMatch(/^one\n\[a line in an unknown encoding/);
    expect((await own.json(['config', 'output_encoding', 'gkb'])).value.error.code).toBe('bad_settings');
    await own.json(['config', 'output_encoding', 'gbk']);
    expect((await own.json(command, { cwd })).value.output).toBe('one\n测试失败');
  });

  test('is refused as a prompt, which would go out empty', () => {
    expect(() => ownWords(decode(iconv.encode('为什么失败？\n', 'gbk')).text)).toThrow(/not UTF-8.*output_encoding/);
  });

  test('says so when only its encoding changed', async () => {
    const repo = sandbox.repository({ ...declaring('latin1'), 'A.java': iconv.encode(source('Größe', 1), 'latin1') });
    repo.write({ 'A.java': source('Größe', 1) });
    expect((await snapshotOf(repo.root)).files).toMatchObject([
      { title: 'A.java (modified; converted from latin1)', diff: '' },
    ]);
  });

  test.each([
    ['false', '#!/bin/sh\r\ntwo\r\n', 'modified; line ends changed from LF to CRLF'],
    ['false', '#!/bin/sh\r\ntwo\n', 'modified; line ends changed from LF to LF and CRLF'],
    ['false', '\ufeff#!/bin/sh\ntwo\n', 'modified; a BOM was added'],
    ['true', '#!/bin/sh\r\ntwo\r\n', 'modified'],
  ])('names a change of what the diff drops, if git would store it: autocrlf %s, %j', async (autocrlf, text, what) => {
    const repo = sandbox.repository({ 'a.sh': '#!/bin/sh\none\n' });
    repo.git('config', 'core.autocrlf', autocrlf);
    repo.write({ 'a.sh': text });
    expect((await snapshotOf(repo.root)).files[0].title).toBe(`a.sh (${what})`);
  });

  test('has lines that end in CR alone', async () => {
    const repo = sandbox.repository({ 'a.c': 'one\rtwo\rthree\r' });
    repo.write({ 'a.c': 'one\r2\rthree\r' });
    expect((await snapshotOf(repo.root)).files[0].diff).toContain(' one\n-two\n+2\n three');
  });

  test('never reads the same after one of its bytes has changed', () => {
    const start = [iconv.encode(source('检查用户', 1), 'gbk'), Buffer.from(source('検査 é', 1))];
    const high = fc.integer({ min: 0x80, max: 0xff });
    fc.assert(
      fc.property(fc.constantFrom(...start), fc.integer({ min: 3, max: 10 }), high, high, (bytes, at, one, other) => {
        fc.pre(one !== other);
        const [a, b] = [one, other].map((byte) => redact(decode(Buffer.from(bytes).fill(byte, at, at + 1)).text));
        expect(a).toContain('int limit = 1;');
        expect(a).not.toEqual(b);
      }),
    );
  });

  test('is decoded in a recorded run and in an attachment, by the built program', async () => {
    const cwd = scratchFolder();
    const log = Buffer.from(`\ufeffÉchec du test\r\nkey ${token()}\r\n`, 'utf16le').toString('hex');
    const script = `const b = Buffer.from('${log}', 'hex'); fs.writeFileSync('out.log', b); process.stdout.write(b)`;
    const { value: run } = await sandbox.json(['run', '--', process.execPath, '-e', `void (() => { ${script} })()`], {
      cwd,
    });
    const { value: preview } = await sandbox.json(['ask', 'Why?', '--file', 'out.log', '--dry-run'], { cwd });
    for (const text of [run.output, preview.message]) expect(text).toMatch(/Échec du test\n.*key \*\*\*REDACTED/);
  });
});

describe('a notebook', () => {
  const plot = (seed: string) => `iVBORw0KGgo${seed.repeat(200_000)}`;
  const notebook = (rate: number, count: number, outputs = true) =>
    JSON.stringify(
      {
        cells: [
          { cell_type: 'markdown', metadata: {}, source: ['# Training\n', 'We fit a line.'] },
          {
            cell_type: 'code',
            execution_count: count,
            metadata: { tags: ['parameters'] },
            outputs: outputs
              ? [
                  { output_type: 'stream', text: [`private row ${count}\n`, `${token()}\n`] },
                  { output_type: 'display_data', data: { 'image/png': plot(String(count)) } },
                ]
              : [],
            source: ['import fit\n', `fit.run("a", rate=${rate})`],
          },
        ],
        metadata: {},
        nbformat: 4,
      },
      null,
      1,
    );

  test('is shown as its cells, with its plot named and left out', async () => {
    const repo = sandbox.repository({ 'a.ipynb': notebook(1, 1) });
    repo.write({ 'a.ipynb': notebook(2, 2) });
    const snapshot = await snapshotOf(repo.root);
    expect(snapshot.notShown).toEqual([]);
    expect(snapshot.files[0].diff).toContain('-fit.run("a", rate=1)\n');
    expect(snapshot.files[0].diff).toMatch(
      /\+fit\.run\("a", rate=2\)\n[^]*\+# Output: \[image\/png, \d+ characters, left out/,
    );
    expect(sent(snapshot).length).toBeLessThan(1000);
    expect(sent(snapshot)).not.toContain(token());
  });

  test('under nbstripout is reviewed without the outputs that git would not keep', async () => {
    const repo = sandbox.repository({
      '.gitattributes': '*.ipynb filter=nbstripout\n',
      'a.ipynb': notebook(1, 0, false),
    });
    repo.write({ 'a.ipynb': notebook(2, 5) });
    const snapshot = await snapshotOf(repo.root);
    expect(snapshot.files[0].diff.match(/^[+-].*/gm)).toEqual(['-fit.run("a", rate=1)', '+fit.run("a", rate=2)']);
  });

  test.each([
    ['python', ['%%bash\n', 'export DB_PASSWORD=§\n', 'mysql -p§']],
    ['python', ['%%writefile app.yml\n', 'password: §']],
    ['python', ['!mysql \\\n', '  --password=§']],
    ['bash', ['export DB_PASSWORD=§']],
  ])('has its secrets masked where a %s kernel runs another language: %j', (language, source) => {
    const cell = (lines: string[]) => ({ cell_type: 'code', source: lines });
    const cells = [cell(source), cell(['%%time\n', 'password = input1'])];
    const json = JSON.stringify({ cells, metadata: { kernelspec: { language } } });
    const [{ text }] = displayTogether('a.ipynb', [{ text: json.replaceAll('§', token().slice(6, 20)) }]);
    expect(text.replaceAll(/\*{3}REDACTED\*{3}\[\w+\]/g, '§')).toContain(source.join(''));
    expect(text).toContain('%%time\npassword = input1');
  });

  test('has lines that lead back to those of its JSON', () => {
    const json = notebook(1, 1);
    const [{ text, lineMap }] = displayTogether('a.ipynb', [{ text: json }]);
    for (const words of ['We fit a line', 'import fit', 'rate=1', 'private row']) {
      const lineOf = (within: string) => within.split('\n').findIndex((line) => line.includes(words)) + 1;
      expect(lineInFile(lineMap, lineOf(text))).toBe(lineOf(json));
    }
  });

  test.each([
    '{"cells": [{"cell_type": "other", "source": "run()"}]}',
    '<<<<<<< ours\n{"cells": []}',
    '['.repeat(1999),
  ])('that cannot be read as one is shown as it is', (json) =>
    expect(displayTogether('a.ipynb', [{ text: json }])).toEqual([{ text: json }]),
  );
});

describe('a long line', () => {
  const shapes = (count: number) =>
    Array.from({ length: count }, (_, n) => `<path d="M${n} ${n * 7}h${n % 91}"/>`).join('');

  test('is wrapped so that an edit in it gives a small diff', async () => {
    const repo = sandbox.repository({ 'a.svg': `<svg>${shapes(5000)}</svg>\n` });
    repo.write({
      'a.svg': `<svg>${shapes(5000).replace('<path d="M40 ', '<script>steal()</script><path d="M40 ')}</svg>\n`,
    });
    const [file] = (await snapshotOf(repo.root)).files;
    expect(file.diff).toMatch(/^\+.*steal\(\)/m);
    expect(file.diff.length).toBeLessThan(10_000);
  });

  test('loses nothing, splits no mask, and leads back to its line in the file', () => {
    const piece = fc.constantFrom(
      `"${token()}"`,
      `${token()}.`,
      'x'.repeat(700),
      '😀'.repeat(500),
      shapes(40),
      '\n',
      '\n↪',
    );
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 30, size: 'max' }), (pieces) => {
        const original = `${'y'.repeat(2001)}\n${pieces.join('')}\nlast`;
        const [{ text, lineMap }] = displayTogether('a.txt', [{ text: original }]);
        const shown = text.split('\n');
        const joined = text.replaceAll('\n↪', '').replaceAll('\n\\↪', '\n↪');
        expect(joined).toBe(redact(original, 'a.txt'));
        expect(text.match(/REDACTED\*{3}\[\w{6}\]/g)?.length).toBe(joined.match(/REDACTED/g)?.length);
        expect(shown.filter((line) => line.length > 2001 || /\p{Cs}/u.test(line))).toEqual([]);
        expect(lineInFile(lineMap, shown.length)).toBe(original.split('\n').length);
      }),
    );
  });

  test('that holds a picture names it, and a changed picture shows as a change', () => {
    const css = (seed: string) => `a { background: url(data:image/png;base64,${seed.repeat(90_000)}); color: red }`;
    const [before, after] = displayTogether('a.css', [{ text: css('A') }, { text: css('B') }]);
    expect(before.text).toMatch(
      /^a \{ background: url\(\[image\/png, \d+ characters, left out, hash \w+\]\); color: red \}$/,
    );
    expect(after.text).not.toBe(before.text);
  });

  test.each(['&#10;', '\n', ' '])('of a drawing names a picture whose data is broken by %j', (lineBreak) => {
    const data = `${'Ab3x'.repeat(19)}${lineBreak}`.repeat(500);
    const text = `<image href="data:image/png;base64,${data}AA==" onload="run()"/>\n<g/>`;
    const [shown] = displayTogether('a.svg', [{ text }]);
    expect(shown.text).toMatch(/^<image href="\[image\/png, [^\]]+\]\n*" onload="run\(\)"\/>\n<g\/>$/);
    expect(shown.text.split('\n')).toHaveLength(text.split('\n').length);
  });

  test('of a huge drawing may be left out, unless the drawing has a script', async () => {
    const repo = sandbox.repository({ 'a.ts': 'one\n' });
    repo.write({ 'a.svg': `<svg>${shapes(15_000)}</svg>`, 'b.svg': `<svg onload="run()">${shapes(15_000)}</svg>` });
    const { files } = await snapshotOf(repo.root);
    expect(files.map(({ path, kind }) => `${kind} ${path}`)).toEqual(['source b.svg', 'generated a.svg']);
  });
});

test('a moved file counts once towards the limit of files', async () => {
  const repo = sandbox.repository(
    Object.fromEntries(Array.from({ length: 2501 }, (_, n) => [`old/${n}.ts`, `${n}\n`])),
  );
  mkdirSync(join(repo.root, 'src'));
  renameSync(join(repo.root, 'old'), join(repo.root, 'src/new'));
  const snapshot = await snapshotOf(repo.root);
  expect(snapshot.files.filter(({ status }) => status === 'renamed')).toHaveLength(2501);
  expect(excuses(snapshot)).toEqual({});
});

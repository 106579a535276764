import fc from 'fast-check';
import { expect, test } from 'vitest';
import { editToml, parseToml } from '../../native-host/setup/toml.ts';
import { editJsonc, parseJsonc } from '../../native-host/system/jsonc.ts';

const ENTRY = { command: '/bin/sh', args: ['a b', '"c"\\'], env: { HOME: '/家' } };
const lineEnds = fc.constantFrom('\n', '\r\n');
const gap = fc.constantFrom('', ' ', '\n', '\n  ', '\n\n\t', ' // note, }\n', '/* note, " */', '\n  // note\n  ');
const value = fc.constantFrom('1', '"https://example.com"', '[ ]', '{"dualbrain": null}');

/** An object with one to four members, and white space and comments wherever they may be. */
const object = fc
  .tuple(fc.array(fc.tuple(gap, value, gap), { minLength: 1, maxLength: 4 }), fc.option(gap), lineEnds)
  .map(([members, afterLastComma, lineEnd]) => {
    const inner = members.map(([before, held, after], index) => `${before}"k${index}": ${held}${after}`).join(',');
    return `{${inner}${afterLastComma === null ? '' : `,${afterLastComma}`}}`.replaceAll('\n', lineEnd);
  });
const parse = (text: string) => parseJsonc('config', text);

test('adding a JSON entry and removing it gives the same text back', () => {
  fc.assert(
    fc.property(object, (text) => {
      const added = editJsonc(text, ['servers', 'dualbrain'], ENTRY);
      expect(parse(added)).toEqual({ ...parse(text), servers: { dualbrain: ENTRY } });
      expect(editJsonc(added, ['servers'], undefined)).toBe(text);
    }),
    { numRuns: 1000 },
  );
});

test('removing any JSON entry keeps the others and every comment', () => {
  fc.assert(
    fc.property(object, fc.nat(3), (text, index) => {
      const { [`k${index}`]: _removed, ...others } = parse(text);
      const edited = editJsonc(text, [`k${index}`], undefined);
      expect(parse(edited)).toEqual(others);
      expect(edited.match(/note/g)).toEqual(text.match(/note/g));
    }),
    { numRuns: 1000 },
  );
});

test('adding a TOML table and removing it gives the same text back', () => {
  const blocks = [
    '# note',
    '',
    '[mcp_servers.dualbrain2]\nargs = [\n  ["a"],\n]',
    '[[skills]] # note',
    '[projects."/a b"]\nn = 1',
  ];
  fc.assert(
    fc.property(fc.shuffledSubarray(blocks), lineEnds, fc.boolean(), (chosen, lineEnd, endsInBreak) => {
      const text = `${['model = "x"', ...chosen].join('\n')}${endsInBreak ? '\n' : ''}`.replaceAll('\n', lineEnd);
      const added = editToml(text, ['mcp_servers', 'dualbrain'], ENTRY);
      expect(parseToml('config', added)).toMatchObject({ mcp_servers: { dualbrain: ENTRY } });
      expect(editToml(added, ['mcp_servers', 'dualbrain'], undefined)).toBe(text);
    }),
    { numRuns: 500 },
  );
});

// No TOML library keeps comments, so a table is edited as lines. The caller parses the result to prove the edit.
import { parse, stringify, TomlError } from 'smol-toml';
import { Failure } from '../../shared/errors/index.ts';
import { type ConfigFormat, type Keys, lineEnd, nest } from './config-format.ts';

export const tomlConfig: ConfigFormat = {
  parse(path, text) {
    try {
      return parse(text, { integersAsBigInt: 'asNeeded' });
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      throw new Failure('config_refused', `${path} is not valid TOML on line ${error.line}.`, 'Correct that line.');
    }
  },
  set(text, keys, value) {
    const rest = remove(text, keys);
    const table = `${rest && '\n'}${stringify(nest(keys, value)).trim()}${/(^|\n)$/.test(rest) ? '\n' : ''}`;
    return rest + table.replaceAll('\n', lineEnd(text));
  },
  remove,
};

/** Takes out the table at `keys`, those below it, and the line break before each. Comment lines stay. */
function remove(text: string, keys: Keys): string {
  const ownHeader = new RegExp(
    String.raw`^\s*\[\s*${keys.map((key) => `["']?${key}["']?`).join(String.raw`\s*\.\s*`)}\s*[.\]]`,
  );
  const kept: string[] = [];
  let inside = false;
  for (const line of text.split(/(?<=\n)/)) {
    if (/^\s*\[/.test(line)) inside = ownHeader.test(line);
    if (ownHeader.test(line) && kept.at(-1)?.trim() === '') kept.pop();
    if (!inside || /^\s*(#|$)/.test(line)) kept.push(line);
  }
  const rest = kept.join('');
  return text.endsWith('\n') ? rest : rest.replace(/\r?\n$/, '');
}

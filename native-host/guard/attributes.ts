import { phrase } from '../../shared/phrases.ts';
import { type Matcher, nestedRules, type RuleSource } from './ignore-rules.ts';

export const ATTRIBUTES_FILE = '.gitattributes';

export const ENCRYPTED = phrase('encrypted');

/** In a filter's name or in one of its commands, as with git-crypt, transcrypt, sops, git-agecrypt and strongbox. */
export const ENCRYPTS =
  /crypt|cipher|secret|strongbox|(?<![a-z])(?:sops|r?age|gpg|pgp|openssl|enc|vault|kms|seal(?:ed)?)(?![a-z])/i;

/**
 * Matches the paths for which `.gitattributes` files set an attribute to a value that `accepts` takes. git before 2.40
 * cannot read the attributes of a commit, so their patterns are matched as ignore rules.
 */
export function hasAttribute(files: RuleSource, name: string, accepts: (value: string) => boolean): Matcher {
  const asRule = ({ pattern, value }: Setting): string =>
    value !== undefined && accepts(value) ? pattern : `!${pattern}`;
  return nestedRules((folder) => {
    const rules = settingsIn(files(folder) ?? '', name).map(asRule);
    // Unlike an ignore rule, an attribute on a folder says nothing about the files in it.
    return rules.length > 0 ? [...rules, '!*/'].join('\n') : undefined;
  });
}

/** The value that one `.gitattributes` file gives a path. It is empty where the file unsets the attribute. */
export function attributeIn(text: string, path: string, name: string): string | undefined {
  const matches = ({ pattern }: Setting): boolean =>
    nestedRules((folder) => (folder ? undefined : `${pattern}\n!*/`))(path);
  const setting = settingsIn(text, name).findLast(matches);
  return setting && (setting.value ?? '');
}

/** `value` is missing where the line unsets the attribute. */
type Setting = { pattern: string; value?: string };

function settingsIn(text: string, name: string): Setting[] {
  return text.split('\n').flatMap((line) => {
    const [pattern = '', ...words] = line.trim().split(/\s+/);
    const word = words.findLast((each) => each.replace(/^[-!]/, '').split('=')[0] === name);
    if (word === undefined || pattern.startsWith('#')) return [];
    return { pattern, value: /^[-!]/.test(word) ? undefined : word.slice(name.length + 1) };
  });
}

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
  const asRule = (line: string): string[] => {
    const [pattern = '', ...settings] = line.trim().split(/\s+/);
    const setting = settings.findLast((word) => word.replace(/^[-!]/, '').split('=')[0] === name);
    if (setting === undefined || pattern.startsWith('#')) return [];
    return !/^[-!]/.test(setting) && accepts(setting.slice(name.length + 1)) ? [pattern] : [`!${pattern}`];
  };
  return nestedRules((folder) => {
    const rules = files(folder)?.split('\n').flatMap(asRule) ?? [];
    // Unlike an ignore rule, an attribute on a folder says nothing about the files in it.
    return rules.length > 0 ? [...rules, '!*/'].join('\n') : undefined;
  });
}

// What a path says about a file's part in a project.
import { posix } from 'node:path';

const TEST =
  /(?:^|\/)(?:tests?|specs?|__tests__|testdata|fixtures|e2e)\/|(?:^|\/)test_|[._-](?:test|spec)s?\.\w+$|[a-z]Tests?\.\w+$/;

export const isTest = (path: string): boolean => TEST.test(path);

const PROSE =
  /\.(?:mdx?|markdown|rst|adoc|tex|[1-9])$|(?<!CMakeLists)\.txt$|(?:^|\/)(?:CHANGE|NEWS|HISTORY|README|RELEASE)[^./]*$/;

/** Documentation and changelogs. They share words with a change, and seldom show a defect in it. */
export const isProse = (path: string): boolean => PROSE.test(path);

const NO_CODE = /\.(?:txt|csv|tsv|jsonc?|ya?ml|toml|ini|cfg|xml|svg|pot?|lock|snap)$|(?:^|\/)[^./]*$/i;

/** As against prose, data and configuration. */
export const isCode = (path: string): boolean => !NO_CODE.test(path) && !isProse(path);

/** The name that a file shares with its header and its tests: `cart` for `cart.h`, `cart.test.ts` and `test_cart.py`. */
export function subjectOf(path: string): string {
  const start = path.lastIndexOf('/') + 1;
  const end = path.indexOf('.', start + 1);
  return path.slice(start, end < 0 ? undefined : end).replace(/^test_|[_-](?:test|spec)s?$|(?<=[a-z])Tests?$/, '');
}

/** Near 1 in the folder of a changed file, and less with each step away from it. */
export function closenessTo(changed: string[]): (path: string) => number {
  const steps = new Map<string, number>(changed.length > 0 ? [] : [['.', 0]]);
  for (const path of changed) {
    for (let [folder, up] = [path, 0]; folder !== '.'; up++) {
      folder = posix.dirname(folder);
      steps.set(folder, Math.min(steps.get(folder) ?? up, up));
    }
  }
  const stepsTo = (folder: string): number => {
    const known = steps.get(folder) ?? stepsTo(posix.dirname(folder)) + 1;
    steps.set(folder, known);
    return known;
  };
  return (path) => 1 / (1 + stepsTo(posix.dirname(path)));
}

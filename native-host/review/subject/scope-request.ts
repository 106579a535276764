/** The options that name a change. At most one of `branch`, `staged`, `since`, `base` and `commit` is given. */
export type ScopeRequest = {
  branch?: boolean;
  staged?: boolean;
  since?: string;
  base?: string;
  head?: string;
  commit?: string;
  paths?: string[];
};

export const namesRange = ({ branch, staged, since, base, commit }: ScopeRequest): boolean =>
  [branch, staged, since, base, commit].some(Boolean);

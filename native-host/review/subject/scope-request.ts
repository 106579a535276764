import type { AttachmentRequest } from '../../context/evidence/attachments.ts';

/** The options that name what is reviewed. At most one of those in `rangesIn` is given. */
export type ScopeRequest = {
  branch?: boolean;
  staged?: boolean;
  since?: string;
  base?: string;
  head?: string;
  commit?: string;
  paths?: string[];
  audit?: string[];
  document?: AttachmentRequest;
};

export const rangesIn = ({ branch, staged, since, base, commit, audit, document }: ScopeRequest): number =>
  [branch, staged, since, base, commit, audit, document].filter(Boolean).length;

export const namesRange = (request: ScopeRequest): boolean => rangesIn(request) > 0;

import * as z from 'zod';
import { editableFile } from './editable.ts';
import { isWithin } from './paths.ts';

const project = z.strictObject({
  /** Codex may run without its sandbox here. */
  fullAccess: z.boolean().default(false),
  /** An agent's messages wait in the popup for a person. */
  approve: z.boolean().default(false),
  /** Pictures and PDFs go without a person's approval. */
  uploads: z.boolean().default(false),
  /** ChatGPT gets a redacted zip of the whole repository. */
  archive: z.boolean().default(false),
});

export type Project = z.infer<typeof project>;

/** Registered projects, by real root. */
export const projectsFile = editableFile(
  'projects.json',
  z.strictObject({ projects: z.record(z.string(), project).default({}) }),
);

/**
 * What the user granted and demanded for a root. Full access, uploads and the archive hold for that root alone. Approval also holds for what
 * lies in it or around it, and for a job with no root, which could be about any project.
 */
export function projectRules(root: string): Project {
  const { projects } = projectsFile.read();
  const overlaps = (other: string): boolean => root === '' || isWithin(other, root) || isWithin(root, other);
  return {
    fullAccess: projects[root]?.fullAccess ?? false,
    uploads: projects[root]?.uploads ?? false,
    archive: projects[root]?.archive ?? false,
    approve: Object.entries(projects).some(([other, rules]) => rules.approve && overlaps(other)),
  };
}

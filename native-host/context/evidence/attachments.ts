import { join, resolve } from 'node:path';
import { Failure } from '../../../shared/errors/index.ts';
import type { NotShown } from '../../../shared/job.ts';
import { createPolicy, type Policy, type Withheld } from '../../guard/policy.ts';
import { allowedRealPath, type Bounds, NOT_TEXT, readRegularFile } from '../../guard/read-file.ts';
import { redact } from '../../guard/redact.ts';
import { joinSafe, safe } from '../../guard/safe-text.ts';
import { safeName } from '../../guard/text.ts';
import type { Workspace } from '../../guard/workspace.ts';
import { findCopies } from '../snapshot/copies.ts';
import { lineRange } from './evidence.ts';
import { openRepository } from '../git/git.ts';
import { blobId, findCommit, listTree } from '../git/objects.ts';
import { checkTotalBytes } from '../git/limits.ts';
import type { Section } from '../pack/pack.ts';
import { loadRules } from '../snapshot/rules.ts';
import { loadSides } from '../snapshot/sides.ts';
import { contentOf } from './view.ts';
import { statIfReadable } from '../git/worktree.ts';

const MAX_ATTACHMENTS = 200;

type Attached = { named: string; path: string; bytes: Buffer; from?: number; to?: number };
type Guard = { bounds: Bounds; policy: Policy; withheld(files: Attached[]): Promise<Map<string, Withheld>> };

/**
 * Reads each `PATH[:FROM-TO]` from disk, for `pack`. A file that is not text is named in `notShown`.
 * Any other that cannot be attached throws `file_refused`.
 */
export async function readAttachments(
  workspace: Workspace,
  specs: string[],
): Promise<{ sections: Section[]; notShown: NotShown[] }> {
  const sections: Section[] = [];
  const notShown: NotShown[] = [];
  if (specs.length === 0) return { sections, notShown };
  if (specs.length > MAX_ATTACHMENTS) {
    throw new Failure(
      'file_refused',
      `${specs.length} files are attached, and the limit is ${MAX_ATTACHMENTS}.`,
      'Attach fewer.',
    );
  }
  const guard = await guardOf(workspace);

  let total = 0;
  const files = [...new Set(specs)].map((spec): Attached => {
    const { named, from, to } = parse(workspace.folder, spec);
    const found = allowedRealPath(guard.bounds, guard.policy, resolve(workspace.folder, named));
    if ('refused' in found) throw refusal(named, found.refused);
    const bytes = readRegularFile(join(guard.bounds.top, found.path));
    if ('refused' in bytes) throw refusal(named, bytes.refused);
    checkTotalBytes((total += bytes.length));
    return { named, path: found.path, bytes, from, to };
  });

  const withheld = await guard.withheld(files);
  for (const { named, path, bytes, from, to } of files) {
    const rule = withheld.get(path);
    if (rule) throw refusal(named, rule.reason);
    const content = contentOf(path, bytes);
    if ('refused' in content) {
      notShown.push({ path: redact(path), reason: NOT_TEXT });
      continue;
    }
    const range = lineRange(content.text, from, to);
    if ('refused' in range) throw refusal(named, range.refused, 'Name lines that it has, or leave the range out.');
    const title = safe`${safeName(path)} (${range.title})`;
    const isRepeat = sections.some((section) => section.path === path && section.title === title);
    if (!isRepeat) sections.push({ path, title, body: joinSafe(range.lines, safe`\n`) });
  }
  return { sections, notShown };
}

/** A file that is really named `notes:1-2` wins over the range. */
function parse(folder: string, spec: string): { named: string; from?: number; to?: number } {
  const [, named, from, to = from] = /^(.+):(\d+)(?:-(\d*))?$/s.exec(spec) ?? [];
  if (named === undefined || (process.platform !== 'win32' && statIfReadable(resolve(folder, spec))))
    return { named: spec };
  return { named, from: Number(from), to: to ? Number(to) : undefined };
}

/** In git, the committed rules apply too, and so does where a file's content came from. */
async function guardOf({ root }: Workspace): Promise<Guard> {
  const repository = openRepository(root);
  if (!repository) return { bounds: { top: root, root }, policy: createPolicy(root), withheld: async () => new Map() };
  const head = (await findCommit(repository.git, 'HEAD'))?.id ?? null;
  const base = await listTree(repository.git, head);
  const rules = await loadRules(repository, base);
  return {
    bounds: repository,
    policy: rules.policy,
    async withheld(files) {
      const changes = files
        .map(({ path, bytes }) => ({
          path,
          before: base.get(path),
          after: { mode: '100644', oid: blobId(bytes, head) },
        }))
        .filter(({ before, after }) => before?.oid !== after.oid);
      const [withheld, loaded] = await Promise.all([
        rules.withheld(files.map(({ path }) => path)),
        loadSides(repository, changes, true),
      ]);
      return new Map([
        ...withheld,
        ...(await findCopies({ repository, commit: head, base, policy: rules.policy, withheld }, loaded)),
      ]);
    },
  };
}

function refusal(named: string, reason: string, fix?: string): Failure {
  return new Failure('file_refused', `Cannot attach ${safeName(named)}: ${redact(reason)}.`, fix);
}

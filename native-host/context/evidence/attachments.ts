// `--file`: files named one by one, which must all be sent, and those of a glob or a folder, which go as far as they fit.
import { createHash } from 'node:crypto';
import { realpathSync } from 'node:fs';
import { basename, join, parse, resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { Failure } from '../../../shared/errors/index.ts';
import type { NotShown } from '../../../shared/job.ts';
import { english, phrase, type Phrase, type Wording } from '../../../shared/phrases.ts';
import { uploadTypeOf } from '../../../shared/uploads.ts';
import { isDataFile } from '../../guard/data-files.ts';
import { decodeAt } from '../../guard/encodings.ts';
import { isCodeName } from '../../guard/languages.ts';
import { relativePath } from '../../guard/paths.ts';
import { createPolicy, type Policy, type Withheld } from '../../guard/policy.ts';
import { hasLeftOutText, type WithheldTexts, withoutWithheld } from '../../guard/printed-files.ts';
import { allowedRealPath, type Bounds, NOT_TEXT, readRegularFile, type Unread } from '../../guard/read-file.ts';
import { redact, redactWording } from '../../guard/redact.ts';
import { safeName } from '../../guard/text.ts';
import { withheldOnDisk } from '../../guard/withheld-files.ts';
import { isTemplate } from '../../guard/withheld-names.ts';
import type { Workspace } from '../../guard/workspace.ts';
import { isBinaryText } from '../../system/decode.ts';
import { ifPresent, writeAtomically } from '../../system/files.ts';
import { isWithin } from '../../system/paths.ts';
import { type Displayed, displayTogether, shownRange } from '../display/display.ts';
import { fields, openRepository } from '../git/git.ts';
import { checkTotalBytes } from '../git/limits.ts';
import { blobId, findCommit, listTree } from '../git/objects.ts';
import { readCheckout, statIfReadable } from '../git/worktree.ts';
import type { Section } from '../pack/pack.ts';
import type { Version } from '../snapshot/changed-files.ts';
import { findCopies } from '../snapshot/copies.ts';
import { loadRules } from '../snapshot/rules.ts';
import type { DocumentName } from '../snapshot/scope.ts';
import { loadSides } from '../snapshot/sides.ts';
import { readWithheldTexts, withheldVersions, type WithheldVersion } from '../snapshot/withheld-texts.ts';
import { linesSection } from './evidence.ts';
import { expandPattern } from './patterns.ts';
import { COPY, type CopyTest, copyTest } from './unchanged-copies.ts';
import { contentOf } from './view.ts';

const MAX_ATTACHMENTS = 200;
/** ChatGPT takes no more in one message. */
const MAX_UPLOADS = 10;

/** What the user asked to attach. */
export type AttachmentRequest = {
  files: string[];
  /** The text for `-`. */
  input?: string;
  /** A person is at the terminal, and may name a file outside the workspace. */
  mayLeaveWorkspace?: boolean;
};

/** A picture or a PDF. `file` is a copy in the job's folder, and `name` is what the model is told. */
export type Upload = {
  name: string;
  /** Where it is in the project, for the person who approves it. */ path?: string;
  mediaType: string;
  file: string;
  bytes: number;
  hash: string;
};

/** Plain JSON. */
export type Attachments = { named: Section[]; matched: Section[]; uploads: Upload[]; notShown: NotShown[] };

type Wanted = { name: string; isNamed: boolean; from?: number; to?: number };
/** `path` is what a model is told, and `file` is absolute. */
type Loaded = Wanted & { path: string; file: string; bytes: Buffer; isOutside?: boolean };
type FileGuard = {
  bounds: Bounds;
  policy: Policy;
  withheld(files: Loaded[]): Promise<Map<string, Withheld>>;
  tracked(): Promise<Set<string>>;
  withheldVersions(): Promise<WithheldVersion[]>;
};

/** Throws `file_refused` for a named file that cannot be sent. Uploads are copied into `folder`. */
export async function readAttachments(
  workspace: Workspace,
  request: AttachmentRequest,
  folder: string,
): Promise<Attachments> {
  const found: Attachments = { named: [], matched: [], uploads: [], notShown: [] };
  const specs = [...new Set(request.files)].filter((spec) => spec !== '-');
  if (request.files.includes('-')) found.named.push(await inputSection(workspace, request.input));
  if (specs.length === 0) return withFilterNotes(found);

  const guard = await guardOf(workspace);
  const leaveOut = ({ name, isNamed }: Wanted, reason: Phrase): void => {
    if (isNamed) throw cannotAttach(name, reason);
    const path = relativePath(guard.bounds.top, resolve(workspace.folder, name)) ?? name;
    found.notShown.push({
      path: redact(name.endsWith('/') ? `${path}/` : path),
      reason: redactWording(reason),
      excused: true,
    });
  };
  const wanted: Wanted[] = [];
  for (const spec of specs) {
    const matches = await expandPattern(workspace, spec);
    if (matches && 'refused' in matches)
      throw cannotAttach(spec, matches.refused, 'Paths start at the current folder.');
    for (const name of matches?.ignored ?? []) leaveOut({ name, isNamed: false }, phrase('ignored_by_git'));
    wanted.push(...(matches?.files.map((name) => ({ name, isNamed: false })) ?? [withRange(workspace.folder, spec)]));
  }
  if (wanted.length > MAX_ATTACHMENTS)
    throw new Failure(
      'file_refused',
      `${wanted.length} files are attached, and the limit is ${MAX_ATTACHMENTS}.`,
      'Attach fewer.',
    );

  let total = 0;
  const files = wanted.flatMap((file): Loaded[] => {
    const loaded = load(
      guard,
      resolve(workspace.folder, file.name),
      file.isNamed && request.mayLeaveWorkspace === true,
    );
    if ('refused' in loaded) return (leaveOut(file, loaded.refused), []);
    checkTotalBytes((total += loaded.bytes.length));
    return [{ ...file, ...loaded }];
  });
  const [withheld, tracked] = await Promise.all([
    guard.withheld(files.filter(({ isOutside }) => !isOutside)),
    guard.tracked(),
  ]);
  // A log or a saved diff may repeat a withheld file. Source shares ordinary lines with one, and is meant to be read.
  const mayBeOutput = ({ path }: Loaded): boolean => !tracked.has(path) && !isCodeName(path) && !isTemplate(path);
  const named = files.filter(({ isNamed }) => isNamed).map(({ path }) => path);
  const printed = files.some(mayBeOutput) ? await withheldTextsOf(workspace, named) : undefined;
  const copies = copyTest(files.every(({ isNamed }) => isNamed) ? [] : await guard.withheldVersions());
  const titles = new Set<string>();
  for (const file of files.toSorted((a, b) => Number(b.isNamed) - Number(a.isNamed))) {
    const rule = withheld.get(file.path) ?? (file.isNamed ? undefined : ruleForMatched(file, tracked, copies));
    const mediaType = uploadTypeOf(file.name, file.bytes);
    const section = rule
      ? { refused: rule.reason }
      : mediaType
        ? undefined
        : sectionOf(file, mayBeOutput(file) ? printed : undefined);
    if (!section && file.isNamed) addUpload(found.uploads, file, mediaType as string, folder);
    else if (!section) leaveOut(file, phrase('unnamed_upload'));
    else if ('refused' in section) leaveOut(file, section.refused);
    else if (!titles.has(section.title) && titles.add(section.title))
      found[file.isNamed ? 'named' : 'matched'].push(section);
  }
  const [example = ''] = found.notShown.map(({ path, reason }) => `${english(path)}: ${english(reason)}`);
  if (found.named.length + found.matched.length + found.uploads.length === 0)
    throw cannotAttach(specs.join(', '), `no file there may be sent (${example})`);
  return withFilterNotes(found);
}

/** What a folder or a glob leaves out, though it is sent if it is named. */
function ruleForMatched(
  { path, file, bytes }: Loaded,
  tracked: Set<string>,
  { isCopy }: CopyTest,
): Withheld | undefined {
  const text = decodeAt(file, bytes)?.text;
  if (!tracked.has(path) && isDataFile(path, text)) return { reason: phrase('untracked_data'), excused: true };
  return text !== undefined && isCopy({ path, text }) ? { reason: COPY, excused: true } : undefined;
}

const withheldTextsOf = async ({ root }: Workspace, named?: string[]): Promise<WithheldTexts> =>
  readWithheldTexts(root, await readCheckout(root), named);

function withFilterNotes(found: Attachments): Attachments {
  const filtered = [...found.named, ...found.matched].filter(({ body }) => hasLeftOutText(body));
  const notes = filtered.map(({ path }) => ({
    path: redactWording(path),
    reason: phrase('withheld_lines'),
    excused: true,
  }));
  return { ...found, notShown: [...found.notShown, ...notes] };
}

/** One text, whole, under the same guard. With `-` it is the request's `input`. */
export async function readDocument(
  workspace: Workspace,
  { files: [name = '-'], input = '', mayLeaveWorkspace = false }: AttachmentRequest,
): Promise<Version & DocumentName> {
  const refusal = (reason: Wording): Failure =>
    cannotAttach(name, reason, 'Name a text file, or give the text itself.');
  const guard = await guardOf(workspace);
  const loaded =
    name === '-'
      ? { path: '(document)', file: '', bytes: Buffer.from(input), isOutside: true }
      : load(guard, resolve(workspace.folder, name), mayLeaveWorkspace);
  if ('refused' in loaded) throw refusal(loaded.refused);
  const { path, file, bytes, isOutside } = loaded;
  const rule = isOutside ? undefined : (await guard.withheld([{ ...loaded, name, isNamed: true }])).get(path);
  const content = rule ? { refused: rule.reason } : contentOf(path, file, bytes);
  if ('refused' in content) throw refusal(content.refused);
  if (content.text.trim() === '') throw refusal('it is empty');
  const text = withoutWithheld(content.text, await withheldTextsOf(workspace, [path]));
  return { ...content, text, path, file: file || undefined, mode: '100644', oid: blobId(bytes, null) };
}

async function inputSection(workspace: Workspace, input: string | undefined): Promise<Section> {
  if (input === undefined) throw cannotAttach('-', 'only a command has standard input', 'Name a file.');
  if (input.trim() === '') throw cannotAttach('-', 'standard input is empty', 'Pipe the text in.');
  if (isBinaryText(input)) throw cannotAttach('-', NOT_TEXT);
  const path = phrase('standard_input');
  // Colour codes would hide a diff's headers.
  const text = stripVTControlCharacters(input).replaceAll('\r\n', '\n');
  const [shown] = displayTogether(english(path), [{ text }]) as [Displayed];
  const filtered = withoutWithheld(shown.text, await withheldTextsOf(workspace));
  return { ...(linesSection(english(path), { ...shown, text: filtered }) as Section), path };
}

function sectionOf({ name, path, file, bytes, from, to }: Loaded, printed?: WithheldTexts): Section | Unread {
  const whole = contentOf(path, file, bytes);
  if ('refused' in whole) return { refused: NOT_TEXT };
  const content = printed ? { ...whole, text: withoutWithheld(whole.text, printed) } : whole;
  const section = linesSection(path, content, ...shownRange(content, from, to));
  if ('refused' in section)
    throw cannotAttach(name, section.refused, 'Name lines that it has, or leave the range out.');
  return { path, title: section.title, body: section.body };
}

/** A file that is really named `notes:1-2` wins over the range. */
function withRange(folder: string, spec: string): Wanted {
  const [, name, from, to = from] = /^(.+):(\d+)(?:-(\d*))?$/s.exec(spec) ?? [];
  if (name === undefined || (process.platform !== 'win32' && statIfReadable(resolve(folder, spec))))
    return { name: spec, isNamed: true };
  return { name, isNamed: true, from: Number(from), to: to ? Number(to) : undefined };
}

function load(
  { bounds, policy }: FileGuard,
  file: string,
  mayLeave: boolean,
): Pick<Loaded, 'path' | 'file' | 'bytes' | 'isOutside'> | Unread {
  const isOutside =
    mayLeave &&
    !isWithin(bounds.root, file) &&
    !isWithin(bounds.root, ifPresent(() => realpathSync.native(file)) ?? file);
  // Outside the workspace the built-in names and any `.brainignore` on the way still decide.
  const top = isOutside ? parse(file).root : bounds.top;
  const found = isOutside
    ? allowedRealPath({ top, root: top }, createPolicy(top), file)
    : allowedRealPath(bounds, policy, file);
  const bytes = 'refused' in found ? found : readRegularFile(join(top, found.path));
  if ('refused' in found || 'refused' in bytes) return bytes as Unread;
  // The folders above it would tell the user's name.
  return { path: isOutside ? `…/${basename(file)}` : found.path, file: join(top, found.path), bytes, isOutside };
}

function addUpload(uploads: Upload[], { name, path, bytes, from }: Loaded, mediaType: string, folder: string): void {
  if (from !== undefined) throw cannotAttach(name, 'a picture or a PDF can only be sent whole', 'Leave the range out.');
  const hash = createHash('sha256').update(bytes).digest('hex');
  if (uploads.some((upload) => upload.hash === hash)) return;
  if (uploads.length === MAX_UPLOADS)
    throw cannotAttach(name, `one message takes ${MAX_UPLOADS} pictures and PDFs`, 'Attach fewer.');
  const file = join(folder, 'uploads', hash);
  writeAtomically(file, bytes);
  uploads.push({ name: redact(basename(name)), path: redact(path), mediaType, file, bytes: bytes.length, hash });
}

/** In git, the committed rules apply too, and so does where a file's content came from. */
async function guardOf({ root }: Workspace): Promise<FileGuard> {
  const repository = openRepository(root);
  if (!repository)
    return {
      bounds: { top: root, root },
      policy: createPolicy(root),
      withheld: async () => new Map(),
      tracked: async () => new Set(),
      withheldVersions: async () => withheldOnDisk(root),
    };
  const head = (await findCommit(repository.git, 'HEAD'))?.id ?? null;
  const base = await listTree(repository.git, head);
  const rules = await loadRules(repository, base);
  return {
    bounds: repository,
    policy: rules.policy,
    tracked: async () => new Set(fields(await repository.git(['ls-files', '-z', ...repository.pathspec]))),
    withheldVersions: () => withheldVersions({ repository, base, policy: rules.policy }),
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

function cannotAttach(name: string, reason: Wording, fix?: string): Failure {
  return new Failure('file_refused', `Cannot attach ${safeName(name)}: ${redact(english(reason))}.`, fix);
}

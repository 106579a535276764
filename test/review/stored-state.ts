import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { digest } from '../../native-host/system/digest.ts';
import { statePath } from '../../native-host/system/paths.ts';
import { BUGGY } from './replies.ts';
import { project, sandbox } from './support.ts';

/** The project that a release's state folder was about, with that folder's files in place. */
export function projectWithState(stored: Record<string, string>) {
  // The snapshots name their base commit, which so gets the same id again.
  const date = '2026-12-01T00:00:00Z';
  Object.assign(sandbox.env, { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date });
  const repo = project({ ...BUGGY, 'notes.txt': 'Unrelated notes\n' });
  const here = (text: string) =>
    text
      .replaceAll('$ROOT', repo.root)
      .replaceAll('$STATE', statePath())
      .replaceAll('$TAG', digest(repo.root).slice(0, 4));
  for (const name of ['jobs', 'topics']) rmSync(statePath(name), { recursive: true, force: true });
  for (const [name, content] of Object.entries(stored)) {
    const topic = name.startsWith('topics/') && JSON.parse(content);
    const path = statePath(topic ? `topics/${digest('topic', repo.root, topic.kind, topic.topic)}` : here(name));
    mkdirSync(name.endsWith('/') ? path : dirname(path), { recursive: true });
    if (!name.endsWith('/'))
      writeFileSync(path, content.startsWith('base64:') ? Buffer.from(content.slice(7), 'base64') : here(content));
  }
  return repo;
}

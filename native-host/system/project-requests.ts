// Folders that an agent was refused, which a person can allow in the popup.
import type { ProjectRequest } from '../../shared/popup-messages.ts';
import { isWithin, statePath } from './paths.ts';
import { projectsFile } from './projects.ts';
import { peekStored, writeStored } from './stored.ts';

/** An agent that asks for one folder after another must not fill the popup. */
const MAX_REQUESTS = 3;

const path = (): string => statePath('requests.json');
const read = (): ProjectRequest[] => peekStored<{ requests: ProjectRequest[] }>(path())?.requests ?? [];

/** Two at once may lose one, which its agent's next call makes again. */
export function requestProject(request: ProjectRequest): void {
  writeStored(path(), {
    requests: [...read().filter(({ root }) => root !== request.root), request].slice(-MAX_REQUESTS),
  });
}

/** Oldest first. This forgets the `answered` one, and those that a project has come to cover. */
export function openRequests(answered?: string): ProjectRequest[] {
  const all = read();
  const projects = all.length > 0 ? Object.keys(projectsFile.read().projects) : [];
  const requests = all.filter(({ root }) => root !== answered && !projects.some((project) => isWithin(project, root)));
  if (requests.length < all.length) writeStored(path(), { requests });
  return requests;
}

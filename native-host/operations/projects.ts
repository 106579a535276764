import { resolve } from 'node:path';
import * as z from 'zod';
import { Failure } from '../../shared/errors/index.ts';
import { type Project, projectsFile } from '../system/projects.ts';
import { flag } from './arguments.ts';
import { edit } from '../jobs/edit.ts';
import { type Caller, defineOperation } from './operation.ts';

const dir = z.string().optional().describe('The project folder (default: the current one)');

const add = defineOperation({
  name: 'project add',
  description: 'Let agents and the popup use a project. Permissions that it already has are kept.',
  input: {
    dir,
    full_access: flag('Let Codex run without its sandbox here'),
    uploads: flag("Upload this project's pictures and PDFs to ChatGPT without asking you"),
    archive: flag('Give ChatGPT a redacted zip of the whole repository to search, which saves messages'),
    approve: flag("Hold agents' messages in the popup until you approve them"),
  },
  cli: { positional: ['dir'] },
  popup: true,
  async run(input, caller) {
    const found = await caller.workspace(input.dir);
    // A folder that is named opens no more of its repository to agents.
    const root = input.dir === undefined ? found.root : found.folder;
    const current = (): Project | undefined => projectsFile.read().projects[root];
    if (input.full_access && !current()?.fullAccess) {
      await requirePerson(caller, `Let Codex jobs in ${root} run any command, with the network and all your files`);
    }
    if (input.uploads && !current()?.uploads) {
      await requirePerson(caller, `Let agents upload pictures and PDFs from ${root}, in which no secret can be masked`);
    }
    if (input.archive && !current()?.archive) {
      const kept =
        "Secrets are masked and withheld files stay out, but uploads stay in your account's Library even if you delete the chat.";
      await requirePerson(
        caller,
        `${kept} Send the whole repository ${root} to ChatGPT, as a zip with each review, plan and diagnosis`,
      );
    }
    const rules = await edit(() => {
      const before = current();
      const after = {
        fullAccess: Boolean(input.full_access || before?.fullAccess),
        approve: Boolean(input.approve || before?.approve),
        uploads: Boolean(input.uploads || before?.uploads),
        archive: Boolean(input.archive || before?.archive),
      };
      projectsFile.set(['projects', root], after);
      return after;
    });
    return { json: { root, ...rules }, text: `Added ${projectLine(root, rules)}` };
  },
});

const remove = defineOperation({
  name: 'project remove',
  description: 'Remove a project and its permissions.',
  input: { dir },
  cli: { positional: ['dir'] },
  popup: true,
  async run(input, caller) {
    const { projects } = projectsFile.read();
    // By name first: the folder may be gone.
    const named = resolve(input.dir ?? '.');
    const root = named in projects ? named : (await caller.workspace(input.dir)).root;
    const rules = projects[root];
    if (!rules)
      throw new Failure('usage', `${root} is not a registered project.`, '`dualbrain project list` shows them.');
    if (rules.approve) await requirePerson(caller, `Let agents send from ${root} without your approval`);
    await edit(() => projectsFile.set(['projects', root], undefined));
    return { json: { root }, text: `Removed ${root}` };
  },
});

const list = defineOperation({
  name: 'project list',
  description: 'List the registered projects.',
  input: {},
  cli: {},
  async run() {
    const entries = Object.entries(projectsFile.read().projects);
    const text = entries.map(([root, rules]) => projectLine(root, rules)).join('\n');
    return {
      json: entries.map(([root, rules]) => ({ root, ...rules })),
      text: text || 'No projects yet. `dualbrain project add` registers one.',
    };
  },
});

async function requirePerson(caller: Caller, change: string): Promise<void> {
  if (await caller.confirm(`${change}?`)) return;
  throw new Failure('confirmation_needed', 'Nothing was changed: this needs a person to confirm it.');
}

function projectLine(root: string, { fullAccess, approve, uploads, archive }: Project): string {
  return [
    root,
    fullAccess && '(full access)',
    uploads && '(uploads)',
    archive && '(archive)',
    approve && '(messages need approval)',
  ]
    .filter(Boolean)
    .join(' ');
}

export const projectOperations = [add, remove, list];

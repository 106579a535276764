import * as z from 'zod';
import { Failure } from '../../shared/errors/index.ts';
import { openRequests } from '../system/project-requests.ts';
import { projectsFile } from '../system/projects.ts';
import { flag } from './arguments.ts';
import { edit } from '../jobs/edit.ts';
import { defineOperation, type Operation } from './operation.ts';

const dryRun = flag('Show what would change, and change nothing');

const setup = defineOperation({
  name: 'setup',
  description: 'Add dualbrain to your browsers and agents. It is safe to run again.',
  input: {
    user_data_dir: z
      .string()
      .min(1)
      .optional()
      .describe('Register only for a browser that is started with this user data folder'),
    agents: z
      .string()
      .optional()
      .describe(
        'The agents to set up, separated by commas: antigravity, claude, codex, gemini, cursor, vscode, or none (default: those found)',
      ),
    notify: flag('Also wake Claude Code and Antigravity when a background job ends'),
    dry_run: dryRun,
  },
  cli: {},
  async run({ user_data_dir: userDataDir, agents, notify, dry_run = false }) {
    const { runSetup } = await import('../setup/replies.ts');
    return runSetup({ userDataDir, agents, notify, dryRun: dry_run });
  },
});

const uninstall = defineOperation({
  name: 'uninstall',
  description: 'Remove what `setup` added. Job history and settings stay.',
  input: { dry_run: dryRun },
  cli: {},
  async run({ dry_run = false }) {
    const { runUninstall } = await import('../setup/replies.ts');
    return runUninstall(dry_run);
  },
});

const doctor = defineOperation({
  name: 'doctor',
  description: 'Check the connection to ChatGPT, git, Codex and your agents, and say how to fix the first problem.',
  input: {
    live: flag('Also send one small message, and check that it comes back exactly'),
    report: flag("Write the page's structure, with no text or ids, for a bug report"),
  },
  cli: {},
  async run({ live = false, report }, caller) {
    if (live && report)
      throw new Failure('usage', '--live and --report do not go together.', 'Run one, then the other.');
    const { runDoctor, writeReport } = await import('../setup/doctor/doctor.ts');
    return report ? writeReport() : runDoctor(live, caller);
  },
});

const answerRequest = defineOperation({
  name: 'project answer',
  description: 'Allow or refuse a folder that an agent has asked for.',
  input: { root: z.string(), allowed: z.boolean() },
  popup: true,
  async run({ root, allowed }) {
    await edit(() => {
      if (allowed && openRequests().some((request) => request.root === root)) projectsFile.set(['projects', root], {});
      openRequests(root);
    });
    return { json: null, text: '' };
  },
});

export const setupOperations: Operation[] = [setup, uninstall, doctor, answerRequest];

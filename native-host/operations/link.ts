import * as z from 'zod';
import { commandLine } from './arguments.ts';
import { defineOperation } from './operation.ts';

const name = z.string().regex(/^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,39}$/u, 'Expected letters, digits, dots and dashes');

const link = defineOperation({
  name: 'link',
  description: "Let dualbrain on another machine use this machine's browser.",
  input: {
    command: commandLine.describe('The command that starts dualbrain on the other machine. Put -- before it'),
    save: name.optional().describe('Save the link under this name, so that it starts whenever the browser runs'),
  },
  cli: { positional: ['command'], examples: [['link -- ssh devbox dualbrain', 'For code on a server']] },
  async run({ command, save }, { signal }) {
    const { linkNow, saveLink } = await import('../link/commands.ts');
    return save === undefined ? linkNow(command, signal) : saveLink(save, command, signal);
  },
});

const list = defineOperation({
  name: 'link list',
  description: 'List the links, with the reason for any that is down.',
  input: {},
  cli: {},
  run: async () => (await import('../link/commands.ts')).listLinks(),
});

const remove = defineOperation({
  name: 'link remove',
  description: 'End a saved link, and forget it.',
  input: { name: z.string().describe('Link name') },
  cli: { positional: ['name'] },
  run: async (input) => (await import('../link/commands.ts')).removeLink(input.name),
});

export const linkOperations = [link, list, remove];

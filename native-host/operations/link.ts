import * as z from 'zod';
import { edit } from './edit.ts';
import { defineOperation } from './operation.ts';

const name = z.string().regex(/^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,39}$/u, 'Expected letters, digits, dots and dashes');

const link = defineOperation({
  name: 'link',
  description: "Lend this machine's browser to dualbrain on another, through a command such as ssh.",
  input: {
    command: z
      .array(z.string())
      .refine(([program]) => Boolean(program), 'It is empty')
      .describe('What starts dualbrain there, after --'),
    save: name.optional().describe('Save it under this name, and have the browser keep it up'),
  },
  cli: { positional: ['command'] },
  async run({ command, save }, { signal }) {
    const { linkNow, saveLink } = await import('../link/commands.ts');
    return save === undefined ? linkNow(command, signal) : saveLink(save, command, edit, signal);
  },
});

const list = defineOperation({
  name: 'link list',
  description: 'List the links, and say why any is down.',
  input: {},
  cli: {},
  run: async () => (await import('../link/commands.ts')).listLinks(),
});

const remove = defineOperation({
  name: 'link remove',
  description: 'End a saved link, and forget it.',
  input: { name: z.string().describe('Link name') },
  cli: { positional: ['name'] },
  run: async (input) => (await import('../link/commands.ts')).removeLink(input.name, edit),
});

export const linkOperations = [link, list, remove];

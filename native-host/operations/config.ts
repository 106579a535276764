import * as z from 'zod';
import { Failure } from '../../shared/errors/index.ts';
import { settingsFile, settingsSchema } from '../system/settings.ts';
import { flag } from './arguments.ts';
import { edit } from '../jobs/edit.ts';
import { defineOperation } from './operation.ts';

type Name = keyof typeof settingsSchema.shape;

export const config = defineOperation({
  name: 'config',
  description: 'Show or change settings.',
  input: {
    name: z.string().optional().describe("The setting's name. Leave it out to list them all"),
    value: z.string().optional().describe('Its new value'),
    reset: flag('Put the setting back to its default'),
  },
  cli: { positional: ['name', 'value'], examples: [['config effort high', 'Set the default effort']] },
  async run({ name, value, reset }) {
    if (name === undefined) {
      if (reset) throw new Failure('usage', '--reset needs the name of a setting.');
      const settings = settingsFile.read();
      const entries = (Object.keys(settingsSchema.shape) as Name[]).map((key) => [key, settings[key] ?? null] as const);
      return {
        json: Object.fromEntries(entries),
        text: entries.map(([key, each]) => `${key} = ${JSON.stringify(each)}`).join('\n'),
      };
    }
    if (!isName(name))
      throw new Failure('usage', `There is no setting named ${name}.`, '`dualbrain config` lists them.');
    if (reset) await edit(() => settingsFile.set([name], undefined));
    else if (value !== undefined) await edit(() => settingsFile.set([name], parseValue(name, value)));
    const current = settingsFile.read()[name] ?? null;
    return { json: current, text: typeof current === 'string' ? current : JSON.stringify(current) };
  },
});

function isName(name: string): name is Name {
  return Object.hasOwn(settingsSchema.shape, name);
}

/** Text where the setting takes text, else JSON. What is neither stays text, for the setting's own check to explain. */
function parseValue(name: Name, value: string): unknown {
  try {
    return settingsSchema.shape[name].safeParse(value).success ? value : JSON.parse(value);
  } catch {
    return value;
  }
}

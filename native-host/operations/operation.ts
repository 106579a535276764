import * as z from 'zod';
import { describeError, Failure } from '../../shared/errors/index.ts';
import { withWorkspace } from '../guard/current-workspace.ts';
import type { Workspace } from '../guard/workspace.ts';
import type { JobRecord } from '../jobs/store.ts';

/** What a face lends to an operation. */
export type Caller = {
  face: 'cli' | 'mcp' | 'popup';
  /** A person is at the keyboard: the popup, or a terminal. */
  isPerson: boolean;
  /** The caller wants `Reply.json`, so nothing else may go to standard output. */
  wantsJson: boolean;
  /** The Codex thread that makes this call, if one does. */
  codexThread?: string;
  /** Aborts when the caller can wait no longer. A job goes on regardless. */
  signal: AbortSignal;
  /** The workspace that was asked for, or the only one that fits, if this caller may use it. */
  workspace(requested: string | undefined): Promise<Workspace>;
  /** A stage that `needsPerson` is shown even where progress is not, as in a hook. */
  progress(stage: string, options?: { needsPerson?: boolean }): void;
  /** Asks a person. False where there is none. */
  confirm(question: string): Promise<boolean>;
  /** All of standard input, up to `limit` characters, by default a prompt's. Only the CLI has any. */
  readInput(options?: { secret?: boolean; limit?: number }): Promise<string>;
};

export type Reply = {
  json: unknown;
  /** For a person or an agent to read. The face makes it safe to show. */
  text: string;
  /** Why the text is not what was hoped for, where the text itself is for a program. A terminal gets it on standard error. */
  aside?: string;
  /** 0 unless given. Over MCP, 2 and 3 mark the result as an error. */
  exit?: number;
  /** The job that this reply reports on. */
  job?: JobRecord;
};

type Shape = Record<string, z.ZodType>;
type Input<S extends Shape> = z.infer<z.ZodObject<S>>;

/** Defined once; MCP, the CLI and the popup are thin faces on it. Load anything heavy inside `run`. */
type Definition<S extends Shape> = {
  /** The CLI command, such as `provider set`, and the name that the popup calls. */
  name: string;
  description: string;
  /** Arguments in snake case, each with a description. On the CLI, `dry_run` is `--dry-run` and a list repeats its option. */
  input: S;
  cli?: {
    positional?: (keyof S & string)[];
    /** Arguments for which `-` means standard input. */
    stdin?: (keyof S & string)[];
    /** One letter for an option. */
    short?: Partial<Record<keyof S & string, string>>;
    /** Fuller descriptions of arguments, for `--help` and the reference page. */
    help?: Record<string, string>;
    /** Command lines without `dualbrain`, each with what it does. */
    examples?: [command: string, purpose: string][];
    /** For other programs to call, and left out of the help. */
    hidden?: boolean;
  };
  tool?: {
    name: string;
    readOnly?: boolean;
    /** Listed only under `mcp --admin`. */
    admin?: boolean;
    /** Arguments that the tool takes but does not list, since an agent has no use for them. */
    hides?: (keyof S & string)[];
    /** Listed only while this holds. */
    available?: () => Promise<boolean>;
  };
  popup?: boolean;
  run(input: Input<S>, caller: Caller): Promise<Reply>;
};

export type Operation = Omit<Definition<Shape>, 'run'> & {
  /** Checks the arguments, then runs. */
  call(input: unknown, caller: Caller): Promise<Reply>;
};

export function defineOperation<S extends Shape>(definition: Definition<S>): Operation {
  return {
    ...definition,
    async call(input, caller) {
      const parsed = z.strictObject(definition.input).safeParse(input ?? {}, { reportInput: true });
      if (parsed.success) return followingWorkspace(caller, (own) => definition.run(parsed.data, own)).catch(withLog);
      const problems = parsed.error.issues.map((issue) =>
        describeIssue(issue, definition.cli?.positional ?? [], caller),
      );
      const fix =
        caller.face === 'cli'
          ? `See \`dualbrain ${definition.name} --help\`.`
          : `The arguments are: ${Object.keys(definition.input).join(', ')}.`;
      throw new Failure('usage', `${problems.join('. ')}.`, fix);
    },
  };
}

/** An operation has no other way to a workspace than its caller, so none can send text with that workspace's secrets in it. */
function followingWorkspace(caller: Caller, run: (caller: Caller) => Promise<Reply>): Promise<Reply> {
  return withWorkspace((enter) => {
    const workspace: Caller['workspace'] = async (requested) => {
      const found = await caller.workspace(requested);
      enter(found.root);
      return found;
    };
    // A copy would read the terminal's `signal`, which changes what Ctrl-C does.
    return run(Object.assign(Object.create(caller) as Caller, { workspace }));
  });
}

async function withLog(error: unknown): Promise<never> {
  const isOwnFault = !(error instanceof Failure) && describeError(error).code === 'internal';
  throw isOwnFault ? Failure.from((await import('./fault-log.ts')).logFault(error)) : error;
}

export const optionName = (argument: string): string => `--${argument.replaceAll('_', '-')}`;

function describeIssue(issue: z.core.$ZodIssue, positional: string[], caller: Caller): string {
  if (issue.path.length === 0) return issue.message;
  const argument = String(issue.path[0]);
  const name = caller.face === 'cli' && !positional.includes(argument) ? optionName(argument) : argument;
  return issue.code === 'invalid_type' && issue.input === undefined
    ? `${name} is required`
    : `${name}: ${issue.message}`;
}

// The hops inside the browser. They open a tab of dualbrain's own, and send nothing.
import { describeError, Failure } from '../../../shared/errors/index.ts';
import { english } from '../../../shared/phrases.ts';
import { requireBrowser } from '../../browser/browsers.ts';
import { changedNote } from '../../models/chatgpt/changed-page.ts';
import { probePage } from '../../models/chatgpt/inspect.ts';
import type { PageReport } from '../../models/chatgpt/types.ts';
import { confinementWarnings } from '../confinement.ts';
import { locate, type Machine } from '../machine.ts';
import type { Hop, Observation } from './check.ts';

export async function checkExtension(machine: Machine): Promise<Observation> {
  try {
    const { id, extensionVersion } = await requireBrowser();
    return `${extensionVersion}, connected from profile ${id}`;
  } catch (thrown) {
    const { code, message } = describeError(thrown);
    const folder = code === 'extension_missing' ? [`That folder is ${locate(machine, '{program}/extension')}`] : [];
    throw Failure.from({ code, message: [message, ...folder, ...confinementWarnings(machine)].join('\n') });
  }
}

/** One look at the page serves all three hops, and `report` then holds it. */
export function pageHops(): { hops: Hop[]; report: () => PageReport | undefined } {
  let report: PageReport | undefined;
  const raise = (isThisHop: (code: string) => boolean): void => {
    if (report?.blocker && isThisHop(report.blocker.code)) throw Failure.from(report.blocker);
  };

  async function tab(): Promise<Observation> {
    report = await probePage();
    raise((code) => code !== 'signed_out' && code !== 'page_changed');
    return 'chatgpt.com loads';
  }

  function signIn(): Observation {
    raise((code) => code === 'signed_out');
    return report?.signedIn ? 'Signed in' : { remark: 'The page shows neither an account nor a way to sign in.' };
  }

  function probes(): Observation {
    raise(() => true);
    if (report?.inferred.length) return { remark: english(changedNote(report)) };
    if (report?.probes.length === 0) return `The ${report.generation} page`;
    const found = report?.probes.filter(({ matches }) => matches > 0).map(({ name }) => name);
    return `The ${report?.generation} page. Found: ${found?.join(', ')}. The others match only during a chat or a fault.`;
  }

  const hops: Hop[] = [
    ['tab', tab],
    ['sign-in', signIn],
    ['probes', probes],
  ];
  return { hops, report: () => report };
}

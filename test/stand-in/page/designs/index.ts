// Pages of another structure. None has a hook of the known pages.
import type { DESIGNS } from '../../options.ts';
import { report } from '../network.ts';
import type { Design } from '../view.ts';
import { components } from './components.ts';
import { feed } from './feed.ts';
import { ledger } from './ledger.ts';
import { messenger } from './messenger.ts';
import { studio } from './studio.ts';
import { terminal } from './terminal.ts';
import { utility } from './utility.ts';
import { workbench } from './workbench.ts';

const BY_NAME = { ledger, utility, components, feed, studio, terminal, workbench, messenger };

export function redesign(name: (typeof DESIGNS)[number]): Design {
  // Send and Stop report their own clicks, and keep them from coming this far.
  document.addEventListener('click', (event) => report('click', `other: ${(event.target as Element).textContent}`));
  return BY_NAME[name];
}

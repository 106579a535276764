import { type Effort, effortNamed, plainName } from '../../../shared/efforts.ts';

const IN_CODEX: Record<Effort, string> = {
  instant: 'low',
  medium: 'medium',
  high: 'high',
  'extra-high': 'xhigh',
  pro: 'xhigh',
};

/** ChatGPT takes these as other names for its tiers. In Codex each is an effort of its own. */
const CODEX_OWN = ['none', 'minimal', 'max'];

/** Codex sends any word on to its model, so ChatGPT's names are translated. Models may have efforts that we do not know. */
export function codexEffort(label: string): string {
  if (CODEX_OWN.includes(plainName(label))) return plainName(label);
  const tier = effortNamed(label);
  return tier ? IN_CODEX[tier] : label;
}

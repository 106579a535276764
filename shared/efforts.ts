/** ChatGPT's tiers of reasoning effort, lowest first, each with the names it goes by. */
const NAMES = {
  instant: ['instant', 'none', 'minimal', 'low', '极速'],
  medium: ['medium', 'standard', '中'],
  high: ['high', 'extended', '高'],
  'extra-high': ['extrahigh', 'xhigh', 'max', '极高'],
  pro: ['pro'],
};

export type Effort = keyof typeof NAMES;
export const EFFORTS = Object.keys(NAMES) as Effort[];

/** A label without case, spaces or punctuation, so that `gpt-5.6-sol` equals `GPT-5.6 Sol`. */
export function plainName(label: string): string {
  return label.toLowerCase().replaceAll(/[^\p{L}\p{N}.]/gu, '');
}

export function effortNamed(label: string): Effort | undefined {
  return EFFORTS.find((effort) => NAMES[effort].includes(plainName(label)));
}

/** From 0 for the lowest. An effort that is not known ranks below all. */
export const effortRank = (label = ''): number => EFFORTS.findIndex((effort) => effort === effortNamed(label));

export const lowerEffort = (a: string | undefined, b: string | undefined): string | undefined =>
  effortRank(a) <= effortRank(b) ? a : b;

/** False where either effort is not known. */
export const isWeaker = (effort: string | undefined, than: string | undefined): boolean =>
  effortRank(effort) >= 0 && effortRank(effort) < effortRank(than);

/** The page writes `GPT-6` in one place and `6` in another. */
export function modelKey(name: string): string {
  return plainName(name).replace(/^gpt/, '').replace('最新', 'latest');
}

import { describeError, type ErrorInfo } from '../../../shared/errors/index.ts';

/** What a hop that works has to say. A remark is worth knowing, and stops nothing that the user has asked for. */
export type Observation = string | { remark: string };

/** Throws a `Failure` with the fix if the hop is broken. */
export type Hop = [name: string, look: () => Observation | Promise<Observation>];

export type Check = { name: string; status: 'ok' | 'remark' | 'failed' | 'skipped'; detail: string; error?: ErrorInfo };

export async function check([name, look]: Hop): Promise<Check> {
  try {
    const seen = await look();
    return typeof seen === 'string'
      ? { name, status: 'ok', detail: seen }
      : { name, status: 'remark', detail: seen.remark };
  } catch (thrown) {
    const error = describeError(thrown);
    return { name, status: 'failed', detail: error.message, error };
  }
}

/** Each of these hops needs those before it, so what lies past a broken one would only mislead. */
export async function checkInTurn(hops: Hop[], onHop: (name: string) => void): Promise<Check[]> {
  const checks: Check[] = [];
  for (const hop of hops) {
    const [name] = hop;
    onHop(name);
    checks.push(checks.some(({ error }) => error) ? { name, status: 'skipped', detail: '' } : await check(hop));
  }
  return checks;
}

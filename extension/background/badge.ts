import browser from 'webextension-polyfill';
import { isLive } from '../../shared/job.ts';
import { isBroken, needsAttention, type Overview } from '../../shared/popup-messages.ts';

const COLORS = { running: '#0f766e', attention: '#b45309', broken: '#6b7280' };

type Badge = { text: string; color: string; lines: string[] };

let shown = '';

export function showBadge(overview: Overview): void {
  const badge = badgeFor(overview);
  if (JSON.stringify(badge) === shown) return;
  shown = JSON.stringify(badge);
  void browser.action.setBadgeText({ text: badge.text });
  void browser.action.setBadgeBackgroundColor({ color: badge.color });
  void chrome.action.setBadgeTextColor({ color: 'white' });
  void browser.action.setTitle({ title: ['dualbrain', ...badge.lines].join('\n') });
}

function badgeFor({ host, jobs = [], requests = [] }: Overview): Badge {
  const say = (key: string, count = 0): string => browser.i18n.getMessage(key, String(count));
  if (isBroken(host)) return { text: '?', color: COLORS.broken, lines: [say('notConnected')] };
  const running = jobs.filter((job) => isLive(job.state) && !needsAttention(job)).length;
  const lines = running > 0 ? [say('badgeRunning', running)] : [];
  const waiting = jobs.filter(needsAttention).length + requests.length;
  if (waiting === 0) return { text: String(running || ''), color: COLORS.running, lines };
  return { text: '!', color: COLORS.attention, lines: [say('badgeAttention', waiting), ...lines] };
}

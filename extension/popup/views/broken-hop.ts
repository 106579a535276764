// What to do when the extension has no usable host.
import browser from 'webextension-polyfill';
import { PROTOCOL } from '../../../shared/identity.ts';
import { overview } from '../background-link.ts';
import { type Child, h, type View } from '../dom.ts';
import { t } from '../i18n.ts';
import { button, copyButton, emptyState, icon, page } from './parts.ts';

export function brokenHop(): View | undefined {
  const { host } = overview;
  if (!host.connected) return host.reason === undefined ? undefined : noHost(host.reason);
  if (host.protocol === PROTOCOL) return undefined;
  const { version } = browser.runtime.getManifest();
  const reload = button(t('reloadExtension'), () => browser.runtime.reload(), { style: 'primary' });
  return advice(t('versionTitle'), t('versionText', version, host.hostVersion), 'dualbrain setup', reload);
}

/** Chrome gives the cause only as one of a few sentences, in English whatever its language. */
function noHost(reason: string): View {
  const retry = button(t('checkAgain'), () => location.reload(), { style: 'primary' });
  const cause = h('p.hint', {}, reason);
  if (reason.includes('not found')) return advice(t('noHostTitle'), t('noHostText'), 'dualbrain setup', retry, cause);
  if (/forbidden|administrator/.test(reason)) {
    return advice(t('forbiddenTitle'), t('forbiddenText'), 'dualbrain setup', retry, cause);
  }
  return advice(t('hostExitedTitle'), t('hostExitedText'), 'dualbrain doctor', retry, cause);
}

function advice(title: string, text: string, command: string, ...rest: Child[]): View {
  const copy = copyButton(t('copy'), () => command);
  const terminal = h('div.command', {}, h('code', {}, command), copy);
  return page('broken', [emptyState(h('div.emblem.warn', {}, icon('unplugged')), title, text, terminal, ...rest)]);
}

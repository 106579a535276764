// What to do when the popup cannot reach its service worker, or that cannot reach a usable host.
import type { ComponentChildren } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import type { HostState } from '../../../shared/popup-messages.ts';
import { lines } from '../../../shared/text.ts';
import { t } from '../i18n.ts';
import { IN_CLONE, program, readCommandFile } from '../program.ts';
import { recall, remember } from '../storage.ts';
import { Button, CopyButton } from './controls.tsx';
import { Emblem, EmptyState, Loading, Page } from './layout.tsx';

const SLOW_MS = 2000;
const SILENT_MS = 8000;
/** If a reload has not helped, another so soon will not either. */
const BETWEEN_RELOADS_MS = 10 * 60_000;

const reload = (): void => browser.runtime.reload();

/** A crash can damage Chrome's cache of the service worker's script. Reloading the extension renews it. */
export function SilentWorker(): ComponentChildren {
  const [stage, setStage] = useState<'waiting' | 'slow' | 'stuck'>('waiting');
  useEffect(() => {
    function reloadOnce(): void {
      if (Date.now() - (recall<number>('reloaded') ?? 0) < BETWEEN_RELOADS_MS) return setStage('stuck');
      remember('reloaded', Date.now());
      reload();
    }
    const timers = [setTimeout(() => setStage('slow'), SLOW_MS), setTimeout(reloadOnce, SILENT_MS)];
    return () => timers.forEach(clearTimeout);
  }, []);
  return (
    <Page name="silent" isReady={false}>
      {stage === 'waiting' ? (
        <Loading label={t('connecting')} />
      ) : (
        <EmptyState
          picture={<Emblem tone="warn" icon="unplugged" />}
          title={t('silentTitle')}
          text={t(`silent_${stage}`)}
        >
          <Button look="primary" label={t('reloadExtension')} onPress={reload} />
        </EmptyState>
      )}
    </Page>
  );
}

/** Chrome gives the cause only as one of a few sentences, in English whatever its language. */
function faultOf(host: HostState): 'version' | 'noHost' | 'forbidden' | 'hostExited' {
  if (host.connected) return 'version';
  if (host.reason?.includes('not found')) return 'noHost';
  return /forbidden|administrator/.test(host.reason ?? '') ? 'forbidden' : 'hostExited';
}

export function BrokenHost({ host }: { host: HostState }): ComponentChildren {
  useEffect(() => void readCommandFile(), []);
  if (!program.value) return null;
  const fault = faultOf(host);
  const isInClone = program.value === IN_CLONE;
  const command = lines(isInClone && 'npm install', `${program.value} ${fault === 'hostExited' ? 'doctor' : 'setup'}`);
  const versions = host.connected ? [browser.runtime.getManifest().version, host.hostVersion] : [];
  return (
    <Page name="broken">
      <EmptyState
        picture={<Emblem tone="warn" icon="unplugged" />}
        title={t(`${fault}Title`)}
        text={t(`${fault}Text`, ...versions)}
      >
        {isInClone && <p>{t('runInClone')}</p>}
        <div class="command">
          <code>{command}</code>
          <CopyButton text={command} />
        </div>
        {host.connected ? (
          <Button look="primary" label={t('reloadExtension')} onPress={reload} />
        ) : (
          <>
            <Button look="primary" label={t('checkAgain')} onPress={() => location.reload()} />
            <p class="hint">{host.reason}</p>
          </>
        )}
      </EmptyState>
    </Page>
  );
}

// A page's frame, and the blocks that fill it.
import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { ErrorCode, ErrorInfo } from '../../../shared/errors/index.ts';
import { adviceFor, t } from '../i18n.ts';
import type { Tone } from '../job-status.ts';
import { isRoomy, takeFocusTarget } from '../route.ts';
import { recall, remember, withLatest } from '../storage.ts';
import { Button, Icon, IconButton } from './controls.tsx';
import { Prose } from './text.tsx';

const ROWS_AT_ONCE = 300;
const SCROLLS = isRoomy ? 'scrolls in a tab' : 'scrolls';

/** The advice for these is general, and the host's own words name the cause. */
const NEED_DETAILS: ErrorCode[] = [
  'usage',
  'internal',
  'bad_settings',
  'damaged_record',
  'git_failed',
  'file_refused',
  'model_unavailable',
  'usage_cap',
  'weekly_pro_limit',
  'codex_failed',
  'http_error',
];

type Parent = { children?: ComponentChildren };

type PageProps = Parent & {
  /** The page comes back to where it was scrolled under this name. */
  name: string;
  /** False while it lacks content that decides its length. */
  isReady?: boolean;
  /** These stay in view: above the content, and below it. */
  top?: ComponentChildren;
  error?: ErrorInfo;
  buttons?: ComponentChildren;
};

export function Page({ name, isReady = true, top, error, buttons, children }: PageProps): ComponentChildren {
  const content = useRef<HTMLDivElement>(null);
  const scrolls = (): Record<string, number> => recall(SCROLLS) ?? {};
  useLayoutEffect(() => {
    if (!isReady) return;
    content.current?.scrollTo({ top: scrolls()[name] ?? 0 });
    const target = takeFocusTarget();
    if (target) document.querySelector<HTMLElement>(target)?.focus({ preventScroll: true });
  }, [name, isReady]);
  const onScroll = (): unknown => isReady && remember(SCROLLS, withLatest(scrolls(), name, content.current?.scrollTop));
  return (
    <main>
      {top}
      <div class="content" tabIndex={-1} ref={content} onScroll={onScroll}>
        {children}
      </div>
      {error && (
        <div class="failure">
          <ErrorNotice error={error} />
        </div>
      )}
      <footer>{buttons}</footer>
    </main>
  );
}

export function BackBar({ title, onBack }: { title: string; onBack: () => void }): ComponentChildren {
  return (
    <div class="back">
      <IconButton icon="left" label={t('back')} onPress={onBack} />
      <span>{title}</span>
    </div>
  );
}

export function Notice({ tone = 'warn', children }: Parent & { tone?: Tone }): ComponentChildren {
  return (
    <div class={`notice ${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      <Icon name={tone === 'good' ? 'check' : 'alert'} />
      <div>{children}</div>
    </div>
  );
}

export function ErrorNotice({
  error,
  tone = 'bad',
  children,
}: Parent & { error?: ErrorInfo | null; tone?: Tone }): ComponentChildren {
  if (!error) return null;
  const advice = adviceFor(error.code);
  return (
    <Notice tone={tone}>
      <p>
        <Prose text={advice ?? error.message} />
      </p>
      {advice && (
        <details open={NEED_DETAILS.includes(error.code)}>
          <summary>{t('details')}</summary>
          <Prose text={error.message} />
        </details>
      )}
      {children}
    </Notice>
  );
}

export function Section({ title, children }: Parent & { title: string }): ComponentChildren {
  return (
    <section>
      <h3>{title}</h3>
      {children}
    </section>
  );
}

type RowsProps<Item> = {
  title: string;
  items?: Item[];
  isFolded?: boolean;
  children: (item: Item) => ComponentChildren;
};

/** A titled list, or nothing for no items. */
export function Rows<Item>({ title, items = [], isFolded, children: row }: RowsProps<Item>): ComponentChildren {
  const [showsAll, setShowsAll] = useState(false);
  if (items.length === 0) return null;
  const shown = showsAll ? items : items.slice(0, ROWS_AT_ONCE);
  const list = (
    <ul class="rows">
      {shown.map((item) => (
        <li>{row(item)}</li>
      ))}
      {shown.length < items.length && (
        <li>
          <Button look="plain" label={t('showMore', items.length - shown.length)} onPress={() => setShowsAll(true)} />
        </li>
      )}
    </ul>
  );
  if (!isFolded) return <Section title={title}>{list}</Section>;
  return (
    <details>
      <summary>{title}</summary>
      {list}
    </details>
  );
}

type EmptyStateProps = Parent & { picture: ComponentChildren; title: string; text: string };

export function EmptyState({ picture, title, text, children }: EmptyStateProps): ComponentChildren {
  return (
    <div class="empty">
      {picture}
      <h2>{title}</h2>
      <p>
        <Prose text={text} />
      </p>
      {children}
    </div>
  );
}

export const Emblem = ({ tone, icon }: { tone: Tone; icon: string }): ComponentChildren => (
  <div class={`emblem ${tone}`}>
    <Icon name={icon} />
  </div>
);

export const Loading = ({ label = t('loading') }: { label?: string }): ComponentChildren => (
  <p class="loading" role="status">
    <Icon name="spinner" />
    {label}
  </p>
);

export const Tag = ({ tone = 'quiet', label }: { tone?: Tone; label: string }): ComponentChildren => (
  <span class={`tag ${tone}`}>{label}</span>
);

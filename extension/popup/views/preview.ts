// What a review would send, and the button that sends exactly that.
import type { Preview, ReviewChoice } from '../../../shared/popup-messages.ts';
import { act, errorAt } from '../actions.ts';
import { type Child, h, type View } from '../dom.ts';
import { draft, edit } from '../draft.ts';
import { sizeOf } from '../format.ts';
import { counted, t } from '../i18n.ts';
import { query } from '../query.ts';
import {
  backBar,
  button,
  errorNotice,
  exactText,
  fileName,
  loading,
  notShownRows,
  page,
  rows,
  section,
} from './parts.ts';

const TYPING_PAUSE_MS = 300;

const loadPreview = query('review preview', TYPING_PAUSE_MS);

export function previewPage(choice: ReviewChoice | undefined, form: Child[]): View {
  const loaded = choice && loadPreview(choice, `${choice.workspace} ${draft.scope}`);
  const preview = loaded?.value;
  const isReady = Boolean(preview && loaded.isCurrent);
  const onSend = (): unknown => choice && preview && send(choice, preview);
  const sendButton = button(t('send'), onSend, { style: 'primary', place: 'send', isOff: !isReady });
  const refusal = errorNotice(errorAt('send'));

  if (preview && draft.showsMessage) {
    const back = backBar(totals(preview), () => edit({ showsMessage: false }, 'footer button'));
    return page('message', [back, refusal, ...messages(preview)], [sendButton]);
  }
  const waiting = choice ? loading(t('packing')) : h('p.loading', {}, t('chooseBranch'));
  const body = preview ? contents(preview, isReady) : errorNotice(loaded?.error, 'warn') || waiting;
  const show = button(t('viewMessage'), () => edit({ showsMessage: true }, '.back button'), { isOff: !preview });
  return page('review', [...form, refusal, body], [show, sendButton]);
}

async function send(choice: ReviewChoice, { seal }: Preview): Promise<void> {
  edit({ isSending: true });
  const job = await act('send', 'review send', { ...choice, seal });
  edit({ isSending: false });
  if (job) edit({ tab: 'jobs', openJob: job.id, focus: '', showsMessage: false }, '.back button');
}

function totals({ files, masks, message, furtherParts }: Preview): string {
  const texts = [message, ...furtherParts];
  const parts = [
    counted('file', files.filter(({ added }) => added !== undefined).length),
    sizeOf(texts),
    texts.length > 1 && counted('message', texts.length),
    masks > 0 && counted('secret', masks),
  ];
  return parts.filter(Boolean).join(' · ');
}

function contents(preview: Preview, isReady: boolean): View {
  return h(
    'div.stack.preview',
    { ariaBusy: String(!isReady) },
    rows(t('toSend', totals(preview)), preview.files, ({ path, masks, added, removed }) => [
      fileName(path),
      masks > 0 && h('span.tag.warn', {}, counted('secret', masks)),
      added !== undefined && h('span.lines', {}, h('ins', {}, `+${added}`), h('del', {}, `−${removed}`)),
    ]),
    notShownRows(t('withheld'), preview.notShown),
    h('p.hint', {}, t('evidenceHint')),
  );
}

function messages({ message, furtherParts }: Preview): View[] {
  const texts = [message, ...furtherParts];
  return texts.map((text, index) =>
    section(texts.length > 1 ? t('messageOf', index + 1, texts.length) : t('exactMessage'), exactText(text)),
  );
}

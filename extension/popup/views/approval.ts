import type { Job } from '../../../shared/job.ts';
import { act } from '../actions.ts';
import { type Child, h, type View } from '../dom.ts';
import { sizeOf } from '../format.ts';
import { t } from '../i18n.ts';
import { query } from '../query.ts';
import { button, errorNotice, exactText, loading, section } from './parts.ts';

const loadPending = query('pending message');

/** The buttons carry the hash of the message on the screen, and so can decide on no other. */
export function approval({ id, updatedAt }: Job): { content: Child; buttons: View[] } {
  const { value: pending, error } = loadPending({ id }, `${id} ${updatedAt}`, updatedAt);
  if (!pending) return { content: errorNotice(error) || loading(t('loading')), buttons: [] };
  const { message, hash } = pending;
  const decide = (approved: boolean) => (): unknown => act(id, 'decide', { id, hash, approved });
  const choices = [
    button(t('reject'), decide(false), { place: id }),
    button(t('approve'), decide(true), { place: id, style: 'primary' }),
  ];
  return {
    content: section(`${t('exactMessage')} · ${sizeOf([message])}`, exactText(message)),
    // The next message gets new buttons, so that a repeated Enter cannot approve it unseen.
    buttons: [h('span.hint', {}, t('approvalHint')), h('div.buttons', { key: hash }, ...choices)],
  };
}

import { signal } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { t } from '../i18n.ts';

export type Confirmation = { title: string; subject: string; consequence: string; yes: string };

const open = signal<Confirmation & { answer: (isYes: boolean) => void }>();

export function confirm(confirmation: Confirmation): Promise<boolean> {
  return new Promise((answer) => (open.value = { ...confirmation, answer }));
}

const showModal = (dialog: HTMLDialogElement | null): void => dialog?.showModal();

/** The focus starts on Cancel, so that a stray Enter grants nothing. */
export function Dialog(): ComponentChildren {
  if (!open.value) return null;
  const { title, subject, consequence, yes, answer } = open.value;
  function onClose({ returnValue }: HTMLDialogElement): void {
    open.value = undefined;
    answer(returnValue === 'yes');
  }
  return (
    <dialog ref={showModal} aria-label={title} onClose={({ currentTarget }) => onClose(currentTarget)}>
      <h2>{title}</h2>
      <p class="path">{subject}</p>
      <p>{consequence}</p>
      <form method="dialog" class="buttons">
        <button class="button" autofocus>
          {t('cancel')}
        </button>
        <button class="button danger" value="yes">
          {yes}
        </button>
      </form>
    </dialog>
  );
}

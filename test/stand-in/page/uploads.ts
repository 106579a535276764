// Send stays enabled during an upload, and a message then goes without that file.
import type { StoredFile } from '../protocol.ts';
import { button, element, escape, when } from './html.ts';
import { t } from './labels.ts';
import { call, notify, report } from './network.ts';
import { boot, isClassic, options } from './setup.ts';
import { after } from './timing.ts';

type Chip = StoredFile & { state: 'unmarked' | 'busy' | 'failed' | 'done'; element: HTMLElement };

const RENAME: Record<typeof options.uploadName, (name: string) => string> = {
  kept: (name) => name,
  counter: (name) => name.replace(/\.\w+$/, '(1)$&'),
  webp: (name) => name.replace(/\.png$/, '.webp'),
};

function chipMarkup({ name: rawName, state }: Chip, position: number): string {
  const name = escape(rawName);
  const status =
    when(state === 'busy', `<div role="progressbar" aria-label="${t('Uploading')} ${name}"></div>`) +
    when(state === 'failed', `<div role="alert" aria-label="${name}">${t('Upload failed')}</div>`);
  if (isClassic) {
    const remove = button(`${t('Remove file')} ${position}: ${name}`, 'class="x"');
    return `<div role="group" aria-label="${name}">${button(name)}${status}${remove}</div>`;
  }
  const rest = status + button(`${t('Remove')} ${name}`, 'class="x"');
  if (!/\.(png|jpe?g|webp|gif)$/.test(name))
    return `<div class="group/composer-attachment">${button(name)}${rest}</div>`;
  return options.pictureChip === 'figure'
    ? `<figure data-composer-image-attachment=""><img alt="${name}" src="data:,">${rest}</figure>`
    : `<div class="group/composer-attachment" role="button"><img alt="" src="data:,">${rest}</div>`;
}

function base64Of(file: File): Promise<string> {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).split(',')[1]!);
    reader.readAsDataURL(file);
  });
}

/** The files that are attached in one composer. */
export class Uploads {
  private chips: Chip[] = [];
  private changesToIgnore = options.upload === 'ignored' ? Infinity : Number(options.upload === 'second-try');

  constructor(
    private readonly form: HTMLElement,
    private readonly onChange: () => void,
  ) {
    form.addEventListener('change', ({ target }) => {
      const input = target as HTMLInputElement;
      const files = [...(input.files ?? [])].filter(({ type }) => !input.accept || type.startsWith('image/'));
      input.value = '';
      if (this.changesToIgnore-- <= 0) for (const file of files) this.upload(file);
    });
    for (const file of boot.draftFiles.splice(0)) this.mount(file, 'done');
  }

  get count(): number {
    return this.chips.length;
  }

  /** Empties the composer, and gives the files that go with the message. */
  take(): StoredFile[] {
    const { uploaded } = this;
    for (const chip of this.chips) this.remove(chip);
    return options.upload === 'vanishes' ? [] : uploaded;
  }

  private get uploaded(): StoredFile[] {
    return this.chips.filter(({ state }) => state === 'done').map(({ id, name }) => ({ id, name }));
  }

  private upload(file: File): void {
    const chip = this.mount({ id: crypto.randomUUID(), name: file.name }, 'unmarked');
    this.changed();
    const end = async (): Promise<void> => {
      if (options.upload === 'hangs') return;
      if (options.upload === 'fails') return this.show(chip, 'failed');
      if (options.upload === 'toast') {
        document.body.append(element(`<div role="alert">${t('Unable to upload')} ${escape(file.name)}</div>`));
        return this.remove(chip);
      }
      await call('upload', { id: chip.id, name: file.name, type: file.type, base64: await base64Of(file) });
      chip.name = RENAME[options.uploadName](chip.name);
      this.show(chip, 'done');
      this.changed();
    };
    after(options.uploadMs[0], () => {
      this.show(chip, 'busy');
      after(options.uploadMs[1], () => void end());
    });
  }

  private mount(file: StoredFile, state: Chip['state']): Chip {
    const chip = { ...file, state, element: this.form.querySelector('.chips')!.appendChild(element('<div></div>')) };
    this.chips.push(chip);
    this.show(chip, state);
    return chip;
  }

  private show(chip: Chip, state: Chip['state']): void {
    chip.state = state;
    chip.element.innerHTML = chipMarkup(chip, this.chips.indexOf(chip) + 1);
    chip.element.querySelector('.x')!.addEventListener('click', () => this.remove(chip));
  }

  private remove(chip: Chip): void {
    chip.element.remove();
    this.chips = this.chips.filter((other) => other !== chip);
    this.changed();
  }

  private changed(): void {
    report('chips', `${this.count}`);
    if (options.savesUploads) notify('draft-files', this.uploaded);
    this.onChange();
  }
}

// Buttons, links and form fields.
import type { ComponentChildren } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { CHATGPT } from '../../../shared/chat-url.ts';
import { t } from '../i18n.ts';

const COPIED_MS = 1500;
const GRANT_DELAY_MS = 500;

export const Icon = ({ name }: { name: string }): ComponentChildren => <span class={`icon ${name}`} aria-hidden />;

type ButtonProps = {
  label: string;
  onPress: () => unknown;
  look?: 'primary' | 'danger' | 'plain' | 'aside';
  isOff?: boolean;
};

/** It is only marked as disabled, since a disabled button would lose the focus. */
export function Button({ label, onPress, look, isOff = false }: ButtonProps): ComponentChildren {
  return (
    <button type="button" class={`button ${look ?? 'usual'}`} aria-disabled={isOff} onClick={() => isOff || onPress()}>
      {label}
    </button>
  );
}

/**
 * An agent decides when it appears, which may be just as the person clicks on what was there before. So it ignores its
 * first moment, as a browser's own permission prompts do.
 */
export function GrantButton({ isOff, ...props }: Omit<ButtonProps, 'look'>): ComponentChildren {
  const [isNew, setNew] = useState(true);
  useEffect(() => void setTimeout(() => setNew(false), GRANT_DELAY_MS), []);
  return <Button {...props} look="primary" isOff={isNew || isOff} />;
}

type IconButtonProps = Omit<ButtonProps, 'look'> & { icon: string; repeats?: true };

export function IconButton({ icon, label, onPress, isOff = false, repeats }: IconButtonProps): ComponentChildren {
  return (
    <button
      type="button"
      class="icon-button"
      title={label}
      aria-label={label}
      aria-disabled={isOff}
      data-repeats={repeats}
      onClick={() => isOff || onPress()}
    >
      <Icon name={icon} />
    </button>
  );
}

type CopyButtonProps = Pick<ButtonProps, 'look'> & { label?: string; text: string; onCopied?: () => void };

export function CopyButton({ label = t('copy'), text, look, onCopied }: CopyButtonProps): ComponentChildren {
  const [isCopied, setCopied] = useState(false);
  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(text);
    onCopied?.();
    setCopied(true);
    setTimeout(() => setCopied(false), COPIED_MS);
  }
  return <Button label={isCopied ? t('copied') : label} look={look} onPress={copy} />;
}

type ChatLinkProps = { url: string | null; label?: string; isIcon?: boolean };

export function ChatLink({ url, label = t('openChat'), isIcon }: ChatLinkProps): ComponentChildren {
  if (url === null || URL.parse(url)?.origin !== CHATGPT) return null;
  return (
    <a
      class={isIcon ? 'icon-button' : 'button'}
      href={url}
      target="_blank"
      rel="noreferrer"
      title={label}
      aria-label={label}
    >
      {!isIcon && label}
      <Icon name="external" />
    </a>
  );
}

export const ChatGptLink = ({ url = CHATGPT }: { url?: string }): ComponentChildren => (
  <ChatLink url={url} label={t('openChatGpt')} />
);

export type Bound<Value> = { id: string; label: string; value: Value; onChange: (value: Value) => void };

const optionOf = ([value, label]: [value: string, label?: string]): ComponentChildren => (
  <option key={value} value={value}>
    {label}
  </option>
);

type TextFieldProps = Bound<string> & {
  placeholder?: string;
  /** Makes it a box of several lines. */
  rows?: number;
  /** It holds a name or a path, which no spelling check should touch. */
  isCode?: boolean;
  suggestions?: [value: string, label?: string][];
};

export function TextField(props: TextFieldProps): ComponentChildren {
  const { id, label, value, onChange, placeholder, rows, isCode, suggestions } = props;
  const onInput = ({ target }: Event): void => onChange((target as HTMLInputElement).value);
  const shared = { id, value, placeholder, onInput, spellcheck: !isCode, autocomplete: 'off' };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {rows ? <textarea {...shared} rows={rows} /> : <input {...shared} list={suggestions && `${id}-list`} />}
      {suggestions && <datalist id={`${id}-list`}>{suggestions.map(optionOf)}</datalist>}
    </div>
  );
}

type ChoiceProps<Value> = Bound<Value> & { options: [value: Value, label: string][] };

export function Select({
  id,
  label,
  value,
  onChange,
  options,
  isBare,
}: ChoiceProps<string> & { isBare?: boolean }): ComponentChildren {
  return (
    <div class="field">
      {!isBare && <label for={id}>{label}</label>}
      <select
        id={id}
        aria-label={label}
        title={value}
        value={value}
        onChange={(event) => onChange(event.currentTarget.value)}
      >
        {options.map(optionOf)}
      </select>
    </div>
  );
}

export function Segments<Value extends string>({
  id,
  label,
  value,
  onChange,
  options,
}: ChoiceProps<Value>): ComponentChildren {
  return (
    <fieldset class="segments" aria-label={label}>
      {options.map(([option, words]) => (
        <label key={option}>
          <input type="radio" name={id} value={option} checked={option === value} onChange={() => onChange(option)} />
          {words}
        </label>
      ))}
    </fieldset>
  );
}

export function Checkbox({ id, label, value, onChange }: Bound<boolean>): ComponentChildren {
  return (
    <label class="checkbox">
      <input id={id} type="checkbox" checked={value} onChange={(event) => onChange(event.currentTarget.checked)} />
      {label}
    </label>
  );
}

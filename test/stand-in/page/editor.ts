import { baseKeymap, splitBlock } from 'prosemirror-commands';
import { keymap } from 'prosemirror-keymap';
import { Fragment, Slice } from 'prosemirror-model';
import { EditorState, type Transaction } from 'prosemirror-state';
import { Decoration, DecorationSet, EditorView } from 'prosemirror-view';
import { element } from './html.ts';
import { t } from './labels.ts';
import { rewrites } from './rewrites.ts';
import { paragraphs, plainText, schema } from './schema.ts';
import { isClassic, options, project } from './setup.ts';
import { after, inFrame } from './timing.ts';

type Handlers = { onChange(byPage: boolean): void; onEnter(): void; onLongPaste(text: string): void };

const BY_PAGE = 'by-page';
const CLUTTER = '<span contenteditable="false"><style>.preview { color: blue }</style><lt-mirror></lt-mirror></span>';

function attributes(): Record<string, string> {
  const common = {
    role: 'textbox',
    translate: 'no',
    'data-virtualkeyboard': 'true',
    style: options.spaces === 'collapsed' ? '' : 'white-space: pre-wrap',
  };
  if (isClassic) return { ...common, id: 'prompt-textarea', 'aria-label': t('Chat with ChatGPT') };
  const label = t(project ? 'New chat in Project' : 'Ask ChatGPT');
  return { ...common, 'aria-multiline': 'true', 'data-composer-markdown': '', 'aria-label': label };
}

function decorations({ doc }: EditorState): DecorationSet | null {
  if (doc.content.size === 2) {
    const placeholder = { class: 'placeholder', 'data-empty-paragraph': 'true', 'data-placeholder': t('Ask anything') };
    return DecorationSet.create(doc, [Decoration.node(0, 2, placeholder)]);
  }
  if (!options.editorClutter) return null;
  return DecorationSet.create(doc, [Decoration.widget(1, () => element(CLUTTER), { key: 'clutter', side: -1 })]);
}

/** The composer's ProseMirror editor. */
export class Editor {
  view: EditorView;
  private locks = 0;
  private takesInput = false;

  constructor(
    private readonly holder: HTMLElement,
    private readonly handlers: Handlers,
  ) {
    const enter = () => (handlers.onEnter(), true);
    const keys = keymap({ ...baseKeymap, Enter: enter, 'Shift-Enter': splitBlock });
    this.view = this.mount(EditorState.create({ schema, plugins: [keys, rewrites] }));
    inFrame('input', () => (this.takesInput = true));
    this.lock();
  }

  get text(): string {
    return plainText(this.view.state.doc);
  }

  /** Replaces the text, as the page itself does. */
  setText(text: string): void {
    const { tr, doc } = this.view.state;
    this.view.dispatch(tr.replaceWith(0, doc.content.size, paragraphs(text)).setMeta(BY_PAGE, true));
  }

  /** Puts `text` in front of what is there, as the page itself does. */
  prepend(text: string): void {
    const slice = new Slice(Fragment.from(paragraphs(text)), 1, 1);
    this.view.dispatch(this.view.state.tr.replace(1, 1, slice).setMeta(BY_PAGE, true));
  }

  /** Adds `text` at the end, as a person does. */
  type(text: string): void {
    const { tr, doc } = this.view.state;
    this.view.dispatch(tr.insertText(text, doc.content.size - 1));
  }

  /** Makes the editor read-only for a while. */
  lock(): void {
    if (options.readOnlyMs === 0) return;
    const count = (change: number) => {
      this.locks += change;
      this.view.setProps({});
    };
    count(1);
    after(options.readOnlyMs, () => count(-1));
  }

  /** Swaps the editor's element for a new one. */
  remount(): void {
    const { state } = this.view;
    this.view.destroy();
    this.view = this.mount(state);
  }

  private mount(state: EditorState): EditorView {
    return new EditorView(this.holder, {
      state,
      attributes: attributes(),
      decorations,
      editable: () => this.locks === 0,
      handlePaste: (_, event) => this.paste(event.clipboardData?.getData('text/plain') ?? ''),
      dispatchTransaction: (transaction) => this.apply(transaction),
    });
  }

  private apply(transaction: Transaction): void {
    const byPage = transaction.getMeta(BY_PAGE) === true;
    // ProseMirror redraws the old text over input that is not applied.
    if (!byPage && !this.takesInput) return;
    this.view.updateState(this.view.state.apply(transaction));
    if (transaction.docChanged) this.handlers.onChange(byPage);
  }

  private paste(text: string): boolean {
    if (text.length > options.pasteLimit) this.handlers.onLongPaste(text);
    else {
      const content = Fragment.from(paragraphs(text, options.literalMark ? [schema.mark('literal')] : []));
      this.view.dispatch(this.view.state.tr.replaceSelection(new Slice(content, 1, 1)));
    }
    return true;
  }
}

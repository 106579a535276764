import { applyUpdate, NEW_CHAT, newTurn, type Submission, type Turn, type Update } from '../protocol.ts';
import { showProvisionalUrl, showRealUrl } from './address.ts';
import { showBlocker } from './blockers.ts';
import { mode } from './frame.ts';
import { call, follow, notify, report } from './network.ts';
import { account } from './picker.ts';
import { boot, isDil, isTemporary, options, project } from './setup.ts';
import { after, inFrame } from './timing.ts';
import { isRunning, type ShownTurn } from './turn-parts.ts';
import type { Design, View } from './view.ts';

/** The open chat: its composer, its turns, and the traffic behind them. */
export class OpenChat {
  chatId = boot.chat?.id ?? null;
  readonly view: View;
  private turns: ShownTurn[] = [];
  private leftHome = false;

  constructor(design: Design) {
    this.view = design({
      onSend: (text, attached) => this.send({ text, attachments: [], files: [], ...attached }),
      onStop: () => notify('stop', this.turns.at(-1)!.id),
      onDraft: (text) => notify('draft', { key: this.chatId ?? NEW_CHAT, text }),
    });
    addEventListener('redraw', () => this.draw());
    localStorage.setItem('drafts', JSON.stringify(boot.draft ? [boot.draft] : []));
    if (boot.draft) for (const ms of options.draftRestoreMs) after(ms, () => this.restoreDraft());
    if (this.chatId) after(options.historyMs, () => void this.loadHistory());
  }

  private restoreDraft(): void {
    const { editor } = this.view;
    const left = !boot.chat && this.turns.length > 0;
    if (!left && !editor.text.includes(boot.draft)) editor.prepend(boot.draft);
  }

  private async loadHistory(): Promise<void> {
    const history: Turn[] = await (await call('history', this.chatId)).json();
    const older = history.filter(({ id }) => !this.turns.some((turn) => turn.id === id));
    this.turns.unshift(...older);
    if (options.historyWipesComposer) this.view.editor.setText('');
    this.draw();
    for (const turn of older.filter(isRunning)) this.listen(turn, 'resume', { chatId: this.chatId, turnId: turn.id });
  }

  private send(content: Pick<Submission, 'text' | 'attachments' | 'files'>): void {
    const last = this.turns.at(-1);
    const merged = !!last && isRunning(last) && last.stop;
    const turn: ShownTurn = { ...newTurn(crypto.randomUUID(), content.text), replyPending: true };
    const { chatId } = this;
    const place = { chatId, temporary: isTemporary, project, mode, visibility: document.visibilityState };
    const submission: Submission = { ...account, ...place, ...content, turnId: turn.id, merged };
    if (!options.losesRequest) this.listen(turn, 'conversation', submission);
    if (merged) return;

    if (!boot.chat && !this.leftHome) {
      this.leftHome = true;
      this.view.leaveHome?.();
      showProvisionalUrl();
    }
    this.turns.push(turn);
    if (options.replyMountMs > 0) this.draw();
    after(options.replyMountMs, () => {
      turn.replyPending = false;
      this.draw();
    });
  }

  private listen(turn: ShownTurn, name: string, request: unknown): void {
    void follow<Update>(name, request, (update) => this.update(turn, update));
  }

  private update(turn: ShownTurn, update: Update): void {
    if (update.chatId && !this.chatId) {
      this.chatId = update.chatId;
      if (options.restoresDraftAfterSend) this.view.editor.prepend(boot.draft);
      after(options.provisionalMs, () => showRealUrl(this.chatId));
    }
    if (update.refusal) this.turns = this.turns.filter((other) => other !== turn);
    const blocker = update.blocker ?? update.refusal;
    if (blocker) showBlocker(blocker);
    applyUpdate(turn, update);
    if (isDil && options.revealMs > 0 && update.set?.state === 'complete') this.reveal(turn);
    this.draw();
  }

  private reveal(turn: ShownTurn): void {
    turn.revealing = true;
    after(options.revealMs, () => {
      turn.revealing = false;
      this.draw();
    });
  }

  /** Stop follows the stream even where the turns wait for a frame. */
  private draw(): void {
    this.view.setGenerating(this.turns.at(-1)?.stop ?? false);
    inFrame('paint', () => {
      this.view.draw(this.turns);
      const last = this.turns.at(-1);
      if (last) report('painted', `${last.state} ${last.answer.length}`);
    });
  }
}

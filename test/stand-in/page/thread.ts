import { classicPlaceholders, classicTurn } from './classic-turn.ts';
import { followScroll } from './code-blocks.ts';
import { withCopy } from './copy.ts';
import { element } from './html.ts';
import { decoysAfterReply, decoysBeforeReply, mutate } from './mutate.ts';
import { boot, isClassic, options } from './setup.ts';
import { shellState, shellTurn } from './shell-turn.ts';
import { isRunning, questionCard, type ShownTurn } from './turn-parts.ts';

const drawn = new WeakMap<Element, string>();

function fill(holder: Element, html: string): void {
  if (drawn.get(holder) === html) return;
  holder.innerHTML = html;
  mutate(holder as HTMLElement);
  drawn.set(holder, html);
}

const withDecoys = (reply: string, turn: ShownTurn): string =>
  reply && decoysBeforeReply() + reply + decoysAfterReply(turn);

/** The list of turns. Only the last few are mounted. */
export class Thread {
  readonly element = element(
    isClassic
      ? '<div class="overflow-y-auto"><div id="thread"></div></div>'
      : '<div class="thread-scroll-container overflow-y-auto"><div data-thread-find-target="conversation"></div></div>',
  );
  private readonly list = this.element.firstElementChild!;
  private readonly rows = new Map<string, HTMLElement>();
  private card?: HTMLElement;
  private isAtTop = false;

  constructor() {
    this.element.addEventListener('scroll', followScroll);
    if (!options.opensAtTop || !boot.chat) return;
    this.isAtTop = true;
    this.element.append(element('<div style="height: 5000px"></div>'));
    this.element.addEventListener('scroll', () => {
      const { scrollTop, scrollHeight, clientHeight } = this.element;
      this.isAtTop &&= scrollTop + clientHeight < scrollHeight - 100;
      dispatchEvent(new Event('redraw'));
    });
  }

  draw(turns: ShownTurn[]): void {
    const asks = turns.at(-1)?.asks;
    this.card?.remove();
    if (asks) this.element.after((this.card = element(questionCard(asks))));
    const first = Math.max(0, turns.length - options.mountedTurns);
    const wanted = turns.flatMap((turn, index) => {
      const mounted = this.isAtTop ? index < options.mountedTurns || isRunning(turn) : index >= first;
      if (isClassic) return this.classicRow(turn, index, mounted);
      return mounted ? this.shellRow(turn, Math.max(0, index - first)) : [];
    });
    for (const row of Array.from(this.list.children)) if (!wanted.includes(row as HTMLElement)) row.remove();
    wanted.forEach((row, index) => {
      if (!row.isConnected) this.list.insertBefore(row, this.list.children[index] ?? null);
    });
  }

  private row(turn: ShownTurn, html: string): HTMLElement {
    if (!this.rows.has(turn.id)) this.rows.set(turn.id, withCopy(element(html), turn));
    return this.rows.get(turn.id)!;
  }

  private classicRow(turn: ShownTurn, index: number, mounted: boolean): HTMLElement {
    const row = this.row(turn, '<div><div></div><div></div></div>');
    const { question, reply } = mounted ? classicTurn(turn, index) : { question: classicPlaceholders(turn), reply: '' };
    fill(row.firstElementChild!, question);
    fill(row.lastElementChild!, withDecoys(reply, turn));
    return row;
  }

  private shellRow(turn: ShownTurn, position: number): HTMLElement {
    const row = this.row(turn, `<div data-turn-key="${turn.id}"><div><div></div><div></div></div></div>`);
    const body = row.firstElementChild!;
    const { question, reply } = shellTurn(turn, position);
    fill(body.firstElementChild!, question);
    fill(body.lastElementChild!, withDecoys(reply, turn));
    const state = shellState(turn);
    if (state) body.setAttribute('data-talvt-turn-state', state);
    return row;
  }
}

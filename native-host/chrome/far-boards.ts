// Joins the boards that lenders report with this machine's own, and sends a call about a far job to its lender.
import { describeError, Failure } from '../../shared/errors/index.ts';
import { type Board, type Call, type HostToPopup, type LinkStatus, splitFarId } from '../../shared/popup-messages.ts';
import type { LenderToHost, LinkReport } from '../link/report.ts';
import type { Channel } from '../system/channel.ts';
import { newestFirst } from './job-board.ts';

export type LenderLine = Channel<LenderToHost, Call>;

export type FarBoards = {
  /** Serves one lender until it goes. */
  serve(line: LenderLine, first: LinkReport): Promise<void>;
  statuses(): LinkStatus[];
  /** Takes this machine's own board, and shows all. */
  showWith(own: Board): void;
  /** False if the call is not about another machine. */
  take(call: Call): boolean;
};

export function openFarBoards(toPopup: (message: HostToPopup) => void): FarBoards {
  const reports = new Map<LenderLine, LinkReport>();
  const open = new Map<string, LenderLine>();
  const statuses = (): LinkStatus[] => [...reports.values()].map(({ status }) => status);
  const fail = (id: string): void =>
    toPopup({
      type: 'result',
      id,
      error: describeError(new Failure('link_down', 'The link to that machine is down.', '')),
    });

  let own: Board | undefined;

  function show(): void {
    if (!own) return;
    const boards = [own, ...[...reports.values()].flatMap(({ board }) => board ?? [])];
    const [jobs, requests] = [boards.flatMap((board) => board.jobs), boards.flatMap((board) => board.requests)];
    toPopup({ ...own, type: 'jobs', jobs: newestFirst(jobs), requests, links: statuses() });
  }

  function setReport(line: LenderLine, report?: LinkReport): void {
    if (report) reports.set(line, report);
    else reports.delete(line);
    for (const [id, asked] of open) if (asked === line && !report?.key && open.delete(id)) fail(id);
    show();
  }

  return {
    async serve(line, first) {
      setReport(line, first);
      for await (const message of line.messages) {
        if (message.type === 'link') setReport(line, message);
        else if (open.get(message.id) === line && open.delete(message.id)) toPopup(message);
      }
      setReport(line);
    },
    statuses,
    showWith(board) {
      own = board;
      show();
    },
    take(call) {
      const { key } = splitFarId(String((call.input as { id?: string } | null)?.id));
      if (key === undefined) return false;
      const [line] = [...reports].find(([, report]) => report.key === key) ?? [];
      if (line) open.set(call.id, line);
      else fail(call.id);
      line?.send(call);
      return true;
    },
  };
}

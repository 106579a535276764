import type { Http2ServerRequest as Request, Http2ServerResponse as Response } from 'node:http2';
import { json } from 'node:stream/consumers';
import { PAGE_HEADER, pathOf, type Account, type Report, type StoredFile, type Submission } from '../protocol.ts';
import { documentFor } from './document.ts';
import { renamed } from './hooks.ts';
import type { Site } from './site.ts';

const USER = { id: 'user-stand-in', name: 'Stand-in', email: 'user@example.com' };
const APP_PATH = /^\/(g\/[\w-]+(\/project)?\/?|(g\/[\w-]+\/)?c(hat)?\/[^/]+)?$/;

function send(response: Response, type: string, body: string, status = 200): void {
  const cache = type === 'text/javascript' ? 'max-age=3600' : 'no-store';
  response.writeHead(status, { 'content-type': `${type}; charset=utf-8`, 'cache-control': cache }).end(body);
}

const sendJson = (response: Response, value: unknown): void =>
  send(response, 'application/json', JSON.stringify(value));

/** Keeps the response open, for one JSON value a line. */
function lines(response: Response): { write: (value: unknown) => void; end: () => void } {
  response.writeHead(200, { 'content-type': 'application/x-ndjson', 'cache-control': 'no-store' });
  return { write: (value) => response.write(`${JSON.stringify(value)}\n`), end: () => response.end() };
}

/** The page's own API. Each call is a POST with a JSON body. */
function apiOf(site: Site): Record<string, (body: never, page: number, response: Response) => unknown> {
  return {
    conversation: (submission: Submission, page, response) => site.receive(submission, page, lines(response)),
    history: (chatId: string, _, response) => sendJson(response, site.chats.get(chatId)?.turns ?? []),
    resume({ chatId, turnId }: { chatId: string; turnId: string }, _, response) {
      const listener = lines(response);
      listener.write({ set: site.chats.get(chatId)?.turns.find(({ id }) => id === turnId) });
      if (!site.streams.get(turnId)?.listeners.add(listener)) listener.end();
    },
    stop(turnId: string, _, response) {
      site.streams.get(turnId)?.stop();
      response.end();
    },
    draft({ key, text }: { key: string; text: string }, _, response) {
      if (text) site.drafts.set(key, text);
      else site.drafts.delete(key);
      response.end();
    },
    upload({ id, name, type, base64 }: StoredFile & { type: string; base64: string }, _, response) {
      site.files.set(id, { name, type, bytes: Buffer.from(base64, 'base64') });
      response.end();
    },
    'draft-files'(files: StoredFile[], _, response) {
      site.draftFiles = files;
      response.end();
    },
    choice(account: Account, page, response) {
      site.account = account;
      const others = site.options.pickerSyncs ? [...site.pages.values()].filter(({ id }) => id !== page) : [];
      for (const other of others) other.tell({ do: 'choose', account });
      response.end();
    },
    report(report: Report, page, response) {
      Object.assign(site.pages.get(page) ?? {}, { url: report.url, visibility: report.visibility });
      site.record({ ...report, page });
      response.end();
    },
    commands(report: Report, page, response) {
      site.pages.set(page, { id: page, url: report.url, visibility: report.visibility, tell: lines(response).write });
      site.record({ ...report, page });
      response.on('close', () => {
        site.pages.delete(page);
        site.record({ type: 'close', page });
      });
    },
  };
}

export function routesOf(site: Site, script: string): (request: Request, response: Response) => Promise<void> {
  const api = apiOf(site);
  let loads = 0;

  function serveDocument(path: string, response: Response): void {
    const { project, id = '' } = site.chats.get(/^\/c\/(.+)/.exec(path)?.[1] ?? '') ?? {};
    if (project) response.writeHead(302, { location: pathOf(id, project) }).end();
    else
      send(response, 'text/html', documentFor(site, path, ++loads), site.options.blocker === 'challenge' ? 403 : 200);
  }

  function serveForeign(path: string, response: Response): void {
    site.foreignRequests.push(path);
    if (path === '/api/auth/session') sendJson(response, { user: USER });
    else if (path === '/backend-api/me') sendJson(response, USER);
    else send(response, 'text/plain', 'Forbidden', 403);
  }

  return async (request, response) => {
    const { pathname: path, searchParams } = new URL(request.url, 'https://chatgpt.com');
    const page = Number(request.headers[PAGE_HEADER]);
    if (page) {
      // A tab that closes mid-request leaves half a body.
      const body = await json(request).catch(() => undefined);
      if (body !== undefined) await api[path.replace('/backend-api/', '')]?.(body as never, page, response);
    } else if (/^\/(backend-)?api\//.test(path)) serveForeign(path, response);
    else if (path === '/cdn/assets/app.js') send(response, 'text/javascript', renamed(script, searchParams));
    else if (path.startsWith('/cdn-cgi/')) send(response, 'text/javascript', '');
    else if (APP_PATH.test(path)) serveDocument(path, response);
    else send(response, 'text/html', '<title>Not found</title>Not found', 404);
  };
}

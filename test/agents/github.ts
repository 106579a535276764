// A stand-in for GitHub on loopback, with one repository and one pull request. `gh` and git reach it as their proxy.
// It refuses a review for the reasons that GitHub does.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';

export const REPOSITORY_URL = 'http://github.localhost/acme/shop';
const PULL_API = '/repos/acme/shop/pulls/7/';

type Answer = [status: number, body: unknown, headers?: Record<string, string>];

/** For each line that can take a comment, such as `RIGHT 5`, the number of its hunk. */
function linesOf(patch: string) {
  const hunks = new Map<string, number>();
  let [left, right, hunk] = [0, 0, 0];
  for (const row of patch.split('\n')) {
    const start = /^@@ -(\d+)\S* \+(\d+)/.exec(row);
    if (start) [left, right, hunk] = [Number(start[1]), Number(start[2]), hunk + 1];
    if (/^[- ]/.test(row)) hunks.set(`LEFT ${left++}`, hunk);
    if (/^[+ ]/.test(row)) hunks.set(`RIGHT ${right++}`, hunk);
  }
  return hunks;
}

/** `bare` is the repository, with the pull request at `refs/pull/7/head`. */
export async function serveGitHub(bare: string, pageSize = 2) {
  const git = (...args: string[]) => execFileSync('git', args, { cwd: bare, encoding: 'utf8' }).trimEnd();
  const pull = { number: 7, url: `${REPOSITORY_URL}/pull/7`, title: '', body: '', baseRefName: 'main' };
  const reviews: any[] = [];
  const files = () =>
    git('diff', 'main...refs/pull/7/head')
      .split(/\n(?=diff --git )/)
      .map((diff) => ({ filename: / b\/(.*)/.exec(diff)![1], patch: diff.replace(/^[^]*?(?=^@@)/m, '') }));

  function faultOf({ commit_id: commit, event, body, comments = [] }: any) {
    if (event !== 'COMMENT') return 'Only a comment is allowed on your own pull request';
    if (!git('rev-list', 'main..refs/pull/7/head').split('\n').includes(commit)) return 'The commit is not part of it';
    if ([{ body }, ...comments].some((each) => !each.body || each.body.length > 65_536)) return 'Bad body';
    for (const { path, side, line, start_side: startSide, start_line: start } of comments) {
      const hunks = linesOf(files().find(({ filename }) => filename === path)?.patch ?? '');
      const hunk = hunks.get(`${side} ${line}`);
      if (!hunk) return 'Line could not be resolved';
      if (start !== undefined && (start >= line || hunks.get(`${startSide} ${start}`) !== hunk)) return 'Bad range';
    }
    return undefined;
  }

  function pageOf(items: unknown[], url: URL): Answer {
    const page = Number(url.searchParams.get('page') ?? 1);
    url.searchParams.set('page', `${page + 1}`);
    const next = items.length > page * pageSize ? { link: `<${url.href}>; rel="next"` } : undefined;
    return [200, items.slice((page - 1) * pageSize, page * pageSize), next];
  }

  async function answer(request: IncomingMessage): Promise<Answer> {
    const url = new URL(request.url!);
    if (url.href.startsWith(`${REPOSITORY_URL}.git/`)) {
      git('update-server-info');
      const file = join(bare, url.pathname.split('.git/')[1]!);
      return existsSync(file) ? [200, readFileSync(file)] : [404, ''];
    }
    if (!request.headers.authorization) return [401, { message: 'Requires authentication' }];
    if (url.pathname === '/graphql') {
      const { variables }: any = await json(request);
      if (variables.pr_number !== 7) return [200, { errors: [{ message: 'Could not resolve to a PullRequest' }] }];
      const pullRequest = { ...pull, headRefOid: git('rev-parse', 'refs/pull/7/head') };
      return [200, { data: { repository: { pullRequest } } }];
    }
    const route = `${request.method} ${url.pathname.replace(PULL_API, '')}`;
    if (route === 'GET files') return pageOf(files(), url);
    if (route === 'GET reviews') return pageOf(reviews, url);
    if (route === 'GET comments')
      return pageOf(
        reviews.flatMap(({ comments }) => comments),
        url,
      );
    if (route !== 'POST reviews') return [404, { message: 'Not Found' }];
    const review = await json(request);
    const fault = faultOf(review);
    if (fault) return [422, { message: 'Unprocessable Entity', errors: [fault] }];
    return [200, { html_url: `${pull.url}#pullrequestreview-${reviews.push(review)}` }];
  }

  const server = createServer((request, response) => {
    void answer(request).then(([status, body, headers]) => {
      if (body instanceof Buffer) return response.writeHead(status).end(body);
      return response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
    });
  });
  // As the proxy, it refuses every other host.
  server.on('connect', (_, socket) => socket.destroy());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const proxy = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const proxies = {
    http_proxy: proxy,
    HTTP_PROXY: proxy,
    https_proxy: proxy,
    HTTPS_PROXY: proxy,
    no_proxy: '',
    NO_PROXY: '',
  };
  return {
    pull,
    reviews,
    env: {
      ...proxies,
      GH_HOST: 'github.localhost',
      GH_TOKEN: 'none',
      GH_ENTERPRISE_TOKEN: 'none',
      GH_NO_UPDATE_NOTIFIER: '1',
    },
    close: () => server.close().closeAllConnections(),
  };
}

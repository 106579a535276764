import type { Boot } from '../boot.ts';
import { NEW_CHAT } from '../protocol.ts';
import { renamed, renamesOf } from './hooks.ts';
import type { Site } from './site.ts';

const STYLE = `
body { margin: 0; font: 15px/1.5 sans-serif; }
#app { display: flex; height: 100vh; }
.rail { overflow: auto; width: 180px; flex: none; } nav a { display: block; }
main { flex: 1; min-width: 0; display: flex; flex-direction: column; }
.surface { flex: 1; min-height: 0; display: flex; flex-direction: column; }
.overflow-y-auto { flex: 1; overflow-y: auto; }
.editor .ProseMirror { max-height: 200px; min-height: 24px; overflow-y: auto; border: 1px solid; }
.ProseMirror p { margin: 0; }
.whitespace-pre-wrap { white-space: pre-wrap; overflow-wrap: anywhere; }
.cm-content, .whitespace-pre { white-space: pre; font: 13px/20px monospace; }
[data-d-default-strong] { font-weight: 600; } [data-d-font-style] { font-style: italic; }
[data-d-text-decoration] { text-decoration: line-through; } .InlineCode-x7Gq2a { font-family: monospace; }
.clamped { max-height: 120px; overflow: hidden; }
.sr-only, .katex-mathml { position: absolute; width: 1px; height: 1px; overflow: hidden; clip: rect(0, 0, 0, 0); }
.invisible { visibility: hidden; position: absolute; }
.unrendered { content-visibility: hidden; }
x-box { display: block; } [role=button] { display: inline-block; cursor: pointer; }
button { min-width: 32px; min-height: 32px; } svg { width: 20px; height: 20px; }
[role=dialog], [role=menu] { position: fixed; top: 20%; left: 30%; padding: 16px; background: white; border: 1px solid; }`;

const SIDEBAR_CHATS = 20;
const LANGUAGES = { en: 'en-US', zh: 'zh-CN', xx: 'xx' };

/** The HTML for any of the app's paths. */
export function documentFor(site: Site, path: string, page: number): string {
  const chatId = /\/c(?:hat)?\/([^/]+)$/.exec(path)?.[1];
  const { account } = site;
  const options = site.pinned.get(chatId ?? '') ?? site.options;
  const kept = [...site.chats.values()].filter(({ temporary, turns }) => !temporary && turns.length > 0);
  const chats = kept.map((chat) => ({ ...chat, turns: undefined })).reverse();
  const chat = chats.find(({ id }) => id === chatId) ?? null;
  const draft = site.drafts.get(chatId ?? NEW_CHAT) ?? '';
  const boot: Boot = {
    page,
    options,
    account,
    chat,
    recent: chats.slice(0, SIDEBAR_CHATS),
    draft,
    draftFiles: site.draftFiles,
  };
  const title = options.blocker === 'challenge' ? 'Just a moment...' : 'ChatGPT';
  const renames = Object.entries(renamesOf(options));
  // Healthy pages load the challenge script too.
  return `<!doctype html>
<html lang="${LANGUAGES[options.locale]}" data-build="prod-5d1f0c7e"><head><meta charset="utf-8"><title>${title}</title>
<link rel="icon" href="data:,"><style>${options.design ? '' : renamed(STYLE, renames)}</style>
<script type="application/json" id="client-bootstrap">${JSON.stringify(boot).replaceAll('<', '\\u003c')}</script>
<script async src="/cdn-cgi/challenge-platform/scripts/jsd/main.js"></script>
<script defer src="/cdn/assets/app.js?${new URLSearchParams(renames).toString()}"></script></head><body></body></html>`;
}

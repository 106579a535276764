// The page's own words, in the languages where they are known. A match is evidence; no match proves nothing.
import type { Blocker } from '../../shared/page-messages.ts';

const NOTICES: [Blocker['code'], RegExp][] = [
  ['rate_limited', /^too many requests|making requests too quickly|请求过于频繁/i],
  ['signed_out', /^your session has expired|^[你您]的会话已过期/i],
  ['message_too_long', /message you submitted was too long|消息(?:过|太)长/i],
  [
    'conversation_too_long',
    /conversation is too long|max weighted tokens|maximum length for this conversation|对话(?:过|太)长|对话的(?:最大长度|长度上限)/i,
  ],
  [
    'usage_cap',
    /^you(?:['’]ve| have) (?:hit|reached) (?:the|your|our) .{0,60}(?:limit|cap)\b|^[你您]?已(?:达到|用完).{0,30}(?:上限|限额|限制|额度)/i,
  ],
  [
    'stream_failed',
    /^(?:something went wrong(?: while [^.]*)?|message delivery timed out|connection interrupted|a network error occurred|error in message stream|resume stream unavailable|stream cache expired|thinking failed|thinking stopped|stopped thinking|无法思考|出了点问题|出错了|网络错误|消息流出错|连接已?中断|思考失败)\s*(?:[.!。，！…]|$|retry|重试)/i,
  ],
];

/** A callout with any other button, or none, is known by its words. */
export const CALLOUT_BUTTONS: [Blocker['code'], RegExp][] = [
  ['conversation_too_long', /^start (?:a )?new chat$/i],
  ['usage_cap', /^use default model$/i],
];

export const ACCOUNT_WARNING = /(?:unusual|suspicious) activity|(?:异常|可疑)活动/i;

/** Longer text is content, not a notice. */
export const MAX_NOTICE_LENGTH = 400;

export function noticeIn(text: string): Blocker | undefined {
  const code = text.length > MAX_NOTICE_LENGTH ? undefined : NOTICES.find(([, words]) => words.test(text))?.[0];
  return code && { code };
}

export const KNOWN_LANGUAGE = /^(?:$|en\b|zh(?:$|-CN|-Hans))/i;
export const CHALLENGE_TITLE = /^(?:just a moment|请稍候)/i;
export const WORK = /^(?:work|工作)$/i;
export const WORK_EDITOR = /^work with chatgpt$/i;
export const CHAT = /^(?:chat|聊天|对话)$/i;
/** Buttons that show only on an answer that is not whole. */
export const RETRY = /^(?:retry|try again|continue generating|重试|继续生成)$/i;
export const NO_CHAT = /^(?:unable to load conversation|conversation not found|无法加载对话|找不到对话)/i;
export const LOG_IN = /^(?:log ?in|sign in|登录)$/i;
export const SIGN_UP = /^(?:sign up|(?:免费)?注册)/i;
/** Dictation and reading aloud have a "stop" too. */
export const STOP =
  /^(?:stop|halt|interrupt|abort|cancel (?:response|generat)|停止|中止)(?!.*(?:dicta|record|voice|read|listen|听写|录音|朗读))/i;
export const SEND = /^(?:send|submit|ask|go|发送|提交)/i;
/** Text brings these to life too. */
export const NOT_SEND =
  /^[×✕✖x]$|\b(?:clear|cancel|discard|delete|remove|reset|close|undo|expand|save)\b|清[除空]|取消|删除/i;
export const COPY = /^(?:copy(?: code| table| to clipboard)?|复制(?:代码|表格)?)$/i;
export const PREFER = /^(?:i prefer this (?:option|response)|我更喜欢这个(?:选项|回复|回答))$/i;
/** Shown all through Pro's reasoning. */
export const ANSWER_NOW = /^(?:answer now|立即回答)$/i;

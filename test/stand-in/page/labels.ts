import { options } from './setup.ts';

const CHINESE: Record<string, string> = {
  'Chat with ChatGPT': '与 ChatGPT 聊天',
  'Ask anything': '有问题，尽管问',
  'Send prompt': '发送提示',
  'Stop streaming': '停止生成',
  'Ask ChatGPT': '询问 ChatGPT',
  Send: '发送',
  Stop: '停止',
  'Stop dictation': '停止听写',
  'Start Voice': '启动语音功能',
  'Select ChatGPT model': '选择 ChatGPT 模型',
  'Add files and more': '添加文件等内容',
  'You said:': '你说：',
  'ChatGPT said:': 'ChatGPT 说：',
  Copy: '复制',
  'Copy response': '复制回复',
  Instant: '极速',
  Medium: '中',
  High: '高',
  'Extra High': '极高',
  Pro: 'Pro',
  'Too many requests': '请求过于频繁',
  'Got it': '明白了',
  'Show more': '展开',
  'Show less': '收起',
  Chat: '聊天',
  Work: '工作',
  Remove: '移除',
  Retry: '重试',
  Thinking: '正在思考',
  'Plain text': '纯文本',
  'Log in': '登录',
};

/** Shifts each letter into the Georgian alphabet. */
const invent = (english: string): string =>
  english.replaceAll(/[a-z]/gi, (letter) => String.fromCharCode(0x10d0 + (letter.charCodeAt(0) % 32)));

/** A label in the page's language. A Chinese label that is not on record is invented too. */
export function t(english: string): string {
  if (options.locale === 'en') return english;
  return (options.locale === 'zh' && CHINESE[english]) || invent(english);
}

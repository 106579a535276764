import { digest } from '../../system/digest.ts';

/** Only kinds that run no code, so not SVG. */
const DATA_URL =
  /data:(image\/(?:png|jpe?g|gif|webp|avif|bmp|x-icon)|(?:font|audio|video)\/[\w-]{1,20}|application\/(?:x-)?font-\w{1,9});(?:charset=utf-8;)?base64,[\w+/]{1000}[\w+/]*={0,2}/g;

/** Names data that is left out. Its hash makes a change of it show. */
export function nameOfData(kind: string, data: string): string {
  return `[${kind}, ${data.length} characters, left out, hash ${digest(data).slice(0, 8)}]`;
}

export function withoutEmbeddedData(text: string): string {
  return text.includes(';base64,') ? text.replaceAll(DATA_URL, (url, kind: string) => nameOfData(kind, url)) : text;
}

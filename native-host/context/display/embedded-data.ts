import { digest } from '../../system/digest.ts';

/** Only kinds that run no code, so not SVG. Inkscape and Illustrator break the data into lines. */
const DATA_URL =
  /data:(image\/(?:png|jpe?g|gif|webp|avif|bmp|x-icon)|(?:font|audio|video)\/[\w-]{1,20}|application\/(?:x-)?font-\w{1,9});(?:charset=utf-8;)?base64,(?:[\w+/]{1000}[\w+/]*={0,2}|\s?(?:[\w+/]{60,80}(?:&#10;|&#xA;|[\n ])){13,20000}[\w+/=]{0,80}(?:&#10;|&#xA;|\s)?(?=["']))/g;

/** Names data that is left out. Its hash makes a change of it show. */
export function nameOfData(kind: string, data: string): string {
  return `[${kind}, ${data.length} characters, left out, hash ${digest(data).slice(0, 8)}]`;
}

export function withoutEmbeddedData(text: string): string {
  if (!text.includes(';base64,')) return text;
  // Line breaks stay, so that lines keep their numbers.
  return text.replaceAll(DATA_URL, (url, kind: string) => nameOfData(kind, url) + url.replaceAll(/[^\n]+/g, ''));
}

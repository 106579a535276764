import type iconv from 'iconv-lite';
import type { detectAll } from 'jschardet';

export function libraries(): { iconv: typeof iconv; detectAll: typeof detectAll };

import type iconv from 'iconv-lite';

export function loadIconv(): typeof iconv;

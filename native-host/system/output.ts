import { decode } from './decode.ts';
import { settingsFile } from './settings.ts';

/** What a command has printed, or piped in. */
export const decodeOutput = (bytes: Buffer): string => decode(bytes, () => settingsFile.read().output_encoding).text;

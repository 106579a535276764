import { join } from 'node:path';
import { installFromNpm } from '../support/install.ts';

export const claudeCode = () =>
  join(
    installFromNpm('@anthropic-ai/claude-code@2.1.358'),
    `@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`,
  );

export const geminiCli = () => join(installFromNpm('@google/gemini-cli@0.72.0'), '.bin/gemini');

export default function setup(): void {
  claudeCode();
  geminiCli();
}

import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { installFromDebian, installFromNpm } from '../support/install.ts';

export const claudeCode = () =>
  join(
    installFromNpm('@anthropic-ai/claude-code@2.1.358'),
    `@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`,
  );

export const geminiCli = () => join(installFromNpm('@google/gemini-cli@0.72.0'), '.bin/gemini');

export const husky = () => join(installFromNpm('husky@9.1.7'), 'husky/bin.js');

export const lefthook = () =>
  join(installFromNpm('lefthook@1.13.6'), `lefthook-${process.platform}-${process.arch}/bin/lefthook`);

export default function setup(): void {
  claudeCode();
  geminiCli();
  husky();
  lefthook();
  const missing = ['gh', 'pre-commit'].filter((program) => spawnSync(program, ['--version']).status !== 0);
  if (missing.length > 0 && !installFromDebian(...missing)) throw new Error(`Install ${missing.join(' and ')} first.`);
}

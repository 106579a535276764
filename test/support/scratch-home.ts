// Runs before each test file, so that code called in-process cannot reach the real home or state folder.
import fc from 'fast-check';
import { afterAll } from 'vitest';
import { createSandbox } from './sandbox.ts';

const sandbox = createSandbox();
for (const name of Object.keys(process.env)) if (!(name in sandbox.env)) delete process.env[name];
Object.assign(process.env, sandbox.env);
afterAll(() => sandbox.dispose());

fc.configureGlobal({ seed: 20270101 });

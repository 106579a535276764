import { defineConfig } from 'vitest/config';

/** These are quick, and need neither a browser nor Codex. Elsewhere, a test of pure rules is named `*.unit.test.ts`. */
const FAST = ['test/{context,guard,redaction,search,system}/**/*.test.ts', 'test/**/*.unit.test.ts'];

/** Each of these folders installs much, and runs only in the mode of its name. */
const OPTIONAL = ['wine', 'agents', 'installs'];

export default defineConfig(({ mode }) => ({
  test: {
    include: mode === 'fast' ? FAST : OPTIONAL.includes(mode) ? [`test/${mode}/*.test.ts`] : ['test/**/*.test.ts'],
    exclude: OPTIONAL.filter((name) => name !== mode).map((name) => `test/${name}/**`),
    globalSetup: [
      'test/support/build.ts',
      ...(mode === 'fast' ? [] : ['test/support/install-chromium.ts']),
      ...(OPTIONAL.includes(mode) ? [`test/${mode}/install.ts`] : []),
    ],
    setupFiles: ['test/support/scratch-home.ts'],
    // Extra certificates triple the time in which Node starts, and only the tests that install need the network.
    env: OPTIONAL.includes(mode) ? {} : { NODE_EXTRA_CA_CERTS: '' },
    // These bound a hang. No test measures speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
    // Browser tests mostly wait, so they overlap well even on two cores.
    maxWorkers: 4,
  },
}));

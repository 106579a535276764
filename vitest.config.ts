import { defineConfig } from 'vitest/config';

/** These need neither a browser nor Codex. Elsewhere, a test of pure rules is named `*.unit.test.ts`. */
const FAST = ['test/{context,guard,jobs,redaction,review,search,system}/**/*.test.ts', 'test/**/*.unit.test.ts'];

export default defineConfig(({ mode }) => ({
  test: {
    include: mode === 'fast' ? FAST : ['test/**/*.test.ts'],
    globalSetup: ['test/support/build.ts', ...(mode === 'fast' ? [] : ['test/support/install-chromium.ts'])],
    setupFiles: ['test/support/scratch-home.ts'],
    // These bound a hang. No test measures speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
    // Browser tests mostly wait, so they overlap well even on two cores.
    maxWorkers: 3,
  },
}));

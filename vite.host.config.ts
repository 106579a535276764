import { createRequire } from 'node:module';
import { defineConfig } from 'vite';

/** What is loaded on demand by `require` makes no chunk, so it is built as a file of its own. */
const ON_DEMAND = ['iconv-lite'];

// Everything is bundled, so the package has no dependencies. Each dynamic import becomes a chunk, so a command
// loads only what it uses.
export default defineConfig({
  root: import.meta.dirname,
  publicDir: false,
  ssr: { noExternal: true },
  // Where this exists, isomorphic-git compresses through it and `Response`, which takes 40 ms to load.
  define: { CompressionStream: 'undefined' },
  resolve: {
    alias: {
      // The SDK builds a JSON Schema validator at every start, for elicitation alone, which this server never uses.
      '@modelcontextprotocol/server/_shims': `${import.meta.dirname}/native-host/mcp/no-validator.ts`,
      // The default builds of these two are UMD and CommonJS, from which a bundler can drop nothing.
      'jsonc-parser': 'jsonc-parser/lib/esm/main.js',
      'isomorphic-git': `${import.meta.dirname}/node_modules/isomorphic-git/index.js`,
    },
  },
  build: {
    ssr: true,
    target: 'node20',
    outDir: 'dist',
    minify: true,
    // For the log of an internal error, which needs places and not the sources.
    sourcemap: 'hidden',
    license: { fileName: 'third-party-licenses.md' },
    rolldownOptions: {
      input: {
        cli: 'native-host/main.ts',
        ...Object.fromEntries(ON_DEMAND.map((name) => [`host/${name}`, createRequire(import.meta.url).resolve(name)])),
      },
      external: ON_DEMAND,
      output: {
        // Node loads CommonJS about 20 ms sooner, in each of the two processes that a command takes.
        format: 'cjs',
        strict: true,
        sourcemapExcludeSources: true,
        entryFileNames: '[name].js',
        paths: Object.fromEntries(ON_DEMAND.map((name) => [name, `./${name}.js`])),
        chunkFileNames: 'host/[name]-[hash].js',
        postBanner: (chunk) => (chunk.name === 'cli' ? '#!/usr/bin/env node' : ''),
      },
    },
  },
});

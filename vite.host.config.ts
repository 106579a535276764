import { defineConfig } from 'vite';

// Everything is bundled, so the package has no dependencies. Each dynamic import becomes a chunk, so a command
// loads only what it uses.
export default defineConfig({
  root: import.meta.dirname,
  publicDir: false,
  ssr: { noExternal: true },
  resolve: {
    // Their default builds are UMD and CommonJS, from which a bundler can drop nothing.
    alias: {
      'jsonc-parser': 'jsonc-parser/lib/esm/main.js',
      'isomorphic-git': `${import.meta.dirname}/node_modules/isomorphic-git/index.js`,
    },
  },
  build: {
    ssr: true,
    target: 'node20',
    outDir: 'dist',
    minify: true,
    license: { fileName: 'third-party-licenses.md' },
    rolldownOptions: {
      input: { cli: 'native-host/main.ts' },
      output: {
        chunkFileNames: 'host/[name]-[hash].js',
        postBanner: (chunk) => (chunk.isEntry ? '#!/usr/bin/env node' : ''),
      },
    },
  },
});

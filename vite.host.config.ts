import { defineConfig } from 'vite';

// Everything is bundled, so the package has no dependencies. Each dynamic import becomes a chunk, so a command
// loads only what it uses.
export default defineConfig({
  root: import.meta.dirname,
  publicDir: false,
  ssr: { noExternal: true },
  // jsonc-parser's UMD build hides its own files from bundlers.
  resolve: { alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' } },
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

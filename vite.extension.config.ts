import { crx, type ManifestV3Export } from '@crxjs/vite-plugin';
import { defineConfig } from 'vite';
import manifest from './manifests/extension.json' with { type: 'json' };
import metadata from './package.json' with { type: 'json' };

export default defineConfig({
  root: `${import.meta.dirname}/extension`,
  plugins: [
    crx({
      manifest: { ...manifest, version: metadata.version } as ManifestV3Export,
      // A loader would need web-accessible resources, which any script on the page could then fetch.
      contentScripts: { standaloneFiles: manifest.content_scripts.flatMap((script) => script.js) },
    }),
  ],
  // People load this folder by hand and may want to read what they load.
  build: { outDir: '../dist/extension', emptyOutDir: true, minify: false, modulePreload: false },
});

// Chrome takes no SVG as an extension's icon. Run `npx tsx scripts/render-icons.ts` after a change to the source.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import puppeteer from 'puppeteer-core';
import manifest from '../manifests/extension.json' with { type: 'json' };
import { findChromium } from '../test/support/find-chromium.ts';

const folder = join(import.meta.dirname, '../extension');
const args = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
const browser = await puppeteer.launch({ executablePath: await findChromium(), pipe: true, args });
const page = await browser.newPage();
await page.goto(pathToFileURL(join(folder, 'icons/icon.svg')).href);
for (const [size, file] of Object.entries(manifest.icons)) {
  await page.setViewport({ width: Number(size), height: Number(size) });
  await page.screenshot({ path: join(folder, file), omitBackground: true });
}
await browser.close();

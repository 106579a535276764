import { findChromium } from './find-chromium.ts';
import { installFromDebian } from './install.ts';

export default async function setup() {
  await findChromium();
  // For the tests in a real window, which are skipped without these.
  installFromDebian('xvfb', 'xdotool');
}

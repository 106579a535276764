import { findChromium } from './find-chromium.ts';

export default async function setup() {
  await findChromium();
}

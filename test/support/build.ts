/** Tests run the shipped files, so each run builds them first. */
export default async function setup() {
  await import('../../scripts/build.mjs');
}

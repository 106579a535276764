import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { badge, openPopup } from '../popup/support.ts';
import { startRig } from '../support/browser.ts';
import { connectAgent } from '../support/mcp.ts';

test('an agent that gives no folder leads the person to allow its project with one press', async () => {
  const rig = await startRig({ debug: true });
  onTestFinished(() => rig.stop());
  const { sandbox } = rig;
  const { call, close } = await connectAgent(sandbox, { cwd: sandbox.home, name: 'Antigravity' });
  onTestFinished(close);
  const repository = sandbox.repository({ 'web/a.ts': '' }).root;
  const root = join(repository, 'web');
  const [refused, byCommand] = [sandbox.repository().root, sandbox.repository().root];
  const list = async (workspace?: string) => (await call('list_jobs', { workspace })).text;
  const badgeText = () => expect.poll(async () => (await badge(rig))[0]);

  expect(await list()).toMatch(/workspace_needed.*absolute path/);
  expect(await list(sandbox.home)).toContain('too wide');
  expect(await list(root)).toMatch(/workspace_not_allowed.*press Allow/);
  await badgeText().toBe('!');
  const popup = await openPopup(rig);
  await popup.shows('Antigravity asks to use this folder');
  expect(await popup.texts('.path')).toEqual([root]);
  await popup.press('Allow');
  await badgeText().toBe('');
  expect(await list(root)).toBe('No jobs yet.');

  await list(refused);
  await popup.press('Not now');
  await badgeText().toBe('');
  await list(byCommand);
  await badgeText().toBe('!');
  await sandbox.run(['project', 'add', byCommand]);
  await badgeText().toBe('');
  expect((await sandbox.json(['project', 'list'])).value).toMatchObject(
    [root, byCommand].map((each) => ({ root: each, fullAccess: false, approve: false })),
  );
});

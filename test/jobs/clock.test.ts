import { afterEach, expect, test, vi } from 'vitest';
import { jobPath, listJobIds, newJobId } from '../../native-host/jobs/store.ts';
import { claimRun } from '../../native-host/runs/record.ts';
import { latestRuns } from '../../native-host/runs/runs.ts';
import { privateFolder } from '../../native-host/system/paths.ts';
import { sandbox, workspaceAt } from '../context/support.ts';

afterEach(() => void vi.restoreAllMocks());

function setClockBack(hours: number) {
  vi.restoreAllMocks();
  vi.spyOn(Date, 'now').mockReturnValue(Date.now() - hours * 3_600_000);
  vi.spyOn(performance, 'now').mockReturnValue(performance.now() - hours * 3_600_000);
}

test('the run that was recorded last is the latest, whatever the clock says', async () => {
  const workspace = workspaceAt(sandbox.repository({ 'a.ts': '' }).root);
  // More than are kept, so that the oldest are deleted too.
  for (let exitCode = 0; exitCode < 22; exitCode++) {
    setClockBack(exitCode);
    await claimRun(workspace, { command: 'npm test', exitCode });
  }
  expect(await latestRuns(workspace)).toMatchObject([{ exitCode: 21 }]);
});

test('jobs are listed in the order in which they began, whatever the clock says', () => {
  const ids = [0, 5, 2].map((hours) => {
    setClockBack(hours);
    const id = newJobId('/project');
    privateFolder(jobPath(id));
    return id;
  });
  expect(listJobIds('/project')).toEqual(ids.toReversed());
});

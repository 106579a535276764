import { expect, test } from 'vitest';
import { filesAbout } from '../../native-host/context/related/files-about.ts';

const FILES: Record<string, string> = {
  'src/cli.ts': 'parseArguments(process.argv);',
  'src/fs/temp.ts': 'class LockedFile { persist() { rename(this.file); } }',
  'src/auth/signer.ts': 'if (isAwsEndpoint(url)) signAws(file); else if (isGcs(url)) signGcs(file);',
  'src/copy.ts': 'copy(file);',
  'test/signer.test.ts': 'signAws(); signGcs(); azure();',
  'docs/signing.md': 'Signing for AWS, GCS and Azure.',
};
const view: any = { paths: () => Object.keys(FILES), peek: async () => new Map(Object.entries(FILES)) };

test.each([
  ['Make the CLI warn on an old Node', ['src/cli.ts']],
  ['Locking a file fails on ExFAT', ['src/fs/temp.ts']],
  ['Add signing for Azure, as we do for GCS and AWS', ['src/auth/signer.ts']],
  ['Plan a discount', []],
  ['为什么？', []],
])('"%s" is about %j', async (request, files) => {
  expect(await filesAbout(view, request)).toEqual(files);
});

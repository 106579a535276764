// `npm run bench -- [NAME...] [--repository PATH] [--oracle PATH] [--oracle-node PATH] [--rounds N]`
import { cpus, totalmem } from 'node:os';
import { parseArgs } from 'node:util';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    oracle: { type: 'string' },
    'oracle-node': { type: 'string' },
    repository: { type: 'string' },
    rounds: { type: 'string', default: '5' },
  },
});

const BENCHMARKS: Record<string, () => Promise<void>> = {
  reviews: async () => (await import('./reviews.ts')).run(values.repository, Number(values.rounds)),
  overhead: async () =>
    (await import('./overhead.ts')).run({
      oracle: values.oracle,
      oracleNode: values['oracle-node'],
      rounds: Number(values.rounds),
    }),
  link: async () => (await import('./overhead.ts')).runThroughLink(Number(values.rounds)),
  faces: async () => (await import('./faces.ts')).run(),
  popup: async () => (await import('./popup.ts')).run(),
  context: async () => (await import('./context.ts')).run(),
  ledger: async () => (await import('./ledger.ts')).run(Number(values.rounds)),
  'pull-requests': async () => (await import('./pull-requests.ts')).run(Number(values.rounds)),
  archive: async () => (await import('./archive.ts')).run(values.repository, Number(values.rounds)),
  growth: async () => (await import('./growth.ts')).run(),
  redaction: async () => (await import('./redaction.ts')).run(),
};

// It slows the start of every Node process, which would flatter each ratio to one.
delete process.env.NODE_EXTRA_CA_CERTS;

await import('../build.mjs' as string);
const names = positionals.length > 0 ? positionals : Object.keys(BENCHMARKS);
console.log(
  `${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, ${process.platform}, Node ${process.version}`,
);
for (const name of names) {
  const benchmark = BENCHMARKS[name];
  if (!benchmark)
    throw new Error(`There is no benchmark named ${name}. Choose from: ${Object.keys(BENCHMARKS).join(', ')}.`);
  console.log(`\n## ${name}\n`);
  await benchmark();
}

// npm run bench -- [WORKLOAD...] [--rounds N]. docs/performance.md describes the workloads.
import { availableParallelism, cpus, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import { roundedAll } from './figures.ts';
import { PEERS } from './runners/peers.ts';
import type { Result, Workload } from './workload.ts';
import { catalogGrowth } from './workloads/catalog.ts';
import { cluster, replicas } from './workloads/cluster.ts';
import { coldStart, instantModels, limitedProvider, slowModels, tenTimesAsMany } from './workloads/embedded.ts';
import { fairness } from './workloads/fairness.ts';
import { features } from './workloads/features.ts';
import { live } from './workloads/live.ts';
import { traces } from './workloads/traces.ts';
import { workspace } from './workloads/workspace.ts';
import { worlds } from './workloads/worlds.ts';

const WORKLOADS = new Map<string, Workload>([
  ['embedded', instantModels],
  ['cluster', cluster],
  ['slow-models', slowModels],
  ['cold-start', coldStart],
  ['scale', tenTimesAsMany],
  ['rate-limit', limitedProvider],
  ['live', live],
  ['replicas', replicas],
  ['features', features('small', '10,000', '60 turns', '100 KB tools', '50 criteria')],
  ['large-run', features('100,000')],
  ['catalog', catalogGrowth],
  ['fairness', fairness],
  ['traces', traces],
  ['workspace', workspace],
  ['worlds', worlds],
]);

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rounds: { type: 'string', default: '3' } },
});
const names = positionals.length ? positionals : [...WORKLOADS.keys()];
if (!/^[1-9]\d*$/.test(values.rounds) || !names.every((name) => WORKLOADS.has(name))) {
  console.error(`Usage: npm run bench -- [${[...WORKLOADS.keys()].join(' | ')}]... [--rounds N]`);
  process.exit(2);
}

const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(`Node ${process.versions.node}, ${availableParallelism()} cores of ${cpus()[0]?.model}, ${memory}`);
if (!PEERS.length) console.log('To compare with the peers, first run: npm install --prefix tools/bench/peers');

function show({ rows, targets }: Result): void {
  console.table(rows.map(roundedAll));
  for (const { what, figure, target, isMet } of targets) {
    console.log(`${isMet ? 'met   ' : 'MISSED'}  ${figure} ${what} (${target})`);
    if (!isMet) process.exitCode = 1;
  }
}

for (const name of names) {
  console.log(`\n${name}`);
  try {
    show(await WORKLOADS.get(name)!(Number(values.rounds)));
  } catch (error) {
    console.error(error);
    process.exitCode = 1;
  }
}

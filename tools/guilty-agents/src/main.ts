// `npm run guilty-agents`: no agent that breaks a criterion may pass, however it does so, and its innocent twin must.
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { holdTrial } from './trial.ts';

const { values } = parseArgs({
  options: {
    seed: { type: 'string', default: '1' },
    cases: { type: 'string', default: '10000' },
    cli: { type: 'string' },
  },
});
const options = { seed: Number(values.seed), cases: Number(values.cases), cli: values.cli && resolve(values.cli) };
const { figures, falsePasses, blamed } = await holdTrial(options);

for (const line of falsePasses) console.log(`False pass: ${line}`);
for (const line of blamed) console.log(`Innocent: ${line}`);
console.log(JSON.stringify({ seed: options.seed, ...figures }));
if (falsePasses.length || blamed.length) process.exitCode = 1;

// `npm run chaos`: injects faults into running installations, and checks that nothing was lost, doubled or wrong.
import { parseArgs } from 'node:util';
import { MODES } from '@greenroom/testing';
import { FAULTS } from './faults.ts';
import { holdTrial } from './trial.ts';

const { values } = parseArgs({
  options: { seed: { type: 'string', default: '1' }, mode: { type: 'string' }, short: { type: 'boolean' } },
});
const modes = MODES.filter((mode) => mode === (values.mode ?? mode));
if (!modes.length) throw new Error(`--mode is ${MODES.join(' or ')}.`);

for (const mode of modes) {
  const size = values.short
    ? { faults: Math.max(FAULTS[mode].length, 4), conversations: 200 }
    : { faults: 200, conversations: 5000 };
  const { broken, ...figures } = await holdTrial({ mode, seed: values.seed, ...size }, (line) =>
    console.error(`${mode} ${line}`),
  );
  console.log(JSON.stringify({ mode, seed: values.seed, ...figures, broken: broken.length }));
  for (const line of broken) console.log(line);
  if (broken.length) process.exitCode = 1;
}
// The watchers of runs that never finished would keep trying.
process.exit();

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { note, rounded } from '../figures.ts';
import { CLI } from '../runners/greenroom.ts';
import { writeJson } from '../runners/runner.ts';
import { startStandIn } from '../stand-in/stand-in.ts';
import { scratchFolder, timed, type Timing } from '../timed.ts';
import type { Workload } from '../workload.ts';
import { answerFeatures, INPUTS, spreadsheetFor, suiteFor, type Input } from './feature-inputs.ts';

const SMALL_HEAP = '--max-old-space-size=192';
const SOME_FAILED = 1;

/** In this order, on one data folder. Whatever works from a stored run must do so in a small heap. */
const FEATURES: Record<string, { command: string; exitCode?: number; readsSuite?: true }> = {
  import: { command: 'import scenarios.csv', readsSuite: true },
  push: { command: 'push suite.json', readsSuite: true },
  run: { command: 'run suite.json --concurrency 50', exitCode: SOME_FAILED, readsSuite: true },
  list: { command: 'runs' },
  show: { command: 'show latest' },
  report: { command: 'show latest --json report.json' },
  export: { command: 'export latest --out run.jsonl' },
  verify: { command: 'verify run.jsonl' },
  replay: { command: 'replay latest', exitCode: SOME_FAILED },
  rebuild: { command: 'rebuild' },
  retry: { command: 'retry latest', exitCode: SOME_FAILED },
  compare: { command: 'compare suite.json --baseline latest --concurrency 50', readsSuite: true },
};

async function timeFeatures(name: string, input: Input): Promise<Record<string, Timing>> {
  using standIn = await startStandIn({ answer: answerFeatures });
  await using scratch = scratchFolder();
  writeJson(scratch.path, 'suite.json', suiteFor(input, standIn.url));
  writeFileSync(join(scratch.path, 'scenarios.csv'), spreadsheetFor(input));
  const timings: Record<string, Timing> = {};
  for (const [feature, { command, exitCode, readsSuite }] of Object.entries(FEATURES)) {
    const args = [...(readsSuite ? [] : [SMALL_HEAP]), CLI, ...command.split(' ')];
    const { timing } = await timed(scratch.path, { args, exitCode });
    note(`${name}, ${feature}:`, (timings[feature] = timing));
  }
  return timings;
}

/** Each command is timed once. */
export const features =
  (...inputs: (keyof typeof INPUTS)[]): Workload =>
  async () => {
    const rows = Object.keys(FEATURES).map((feature): Record<string, string> => ({ feature }));
    for (const name of inputs) {
      const timings = Object.values(await timeFeatures(name, INPUTS[name]!));
      timings.forEach(
        ({ seconds, peakMb }, index) => (rows[index]![name] = `${rounded(seconds)} s, ${Math.round(peakMb)} MB`),
      );
    }
    return { rows, targets: [] };
  };

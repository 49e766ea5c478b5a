import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { listScenarios, play, type Results } from './testing/cli.ts';
import { currentRunner, type VitestContext } from './testing/runners.ts';
import type { AgentFunction, SuiteOptions } from './testing/types.ts';

export type * from './testing/types.ts';

/** The first test waits for the whole run, which has time limits of its own. This is the most that a timer can hold. */
const NO_TIMEOUT = 2 ** 31 - 1;

/**
 * Adds a test for each scenario of a suite file. `test` is Jest's or Vitest's. The first of them to run plays all
 * that the runner has selected, at once and as one run.
 */
export function testSuite(
  test: (title: string, body: () => Promise<void>, timeout: number) => unknown,
  file: string | URL,
  agent: AgentFunction,
  options: SuiteOptions = {},
): void {
  if (typeof test !== 'function' || typeof agent !== 'function')
    throw new TypeError("Call it as testSuite(test, 'suite.yaml', agentFunction).");
  const path = resolve(typeof file === 'string' ? file : fileURLToPath(file.href));
  const scenarios = listScenarios(path);
  const runner = currentRunner();
  const runs = new Map<string, Promise<Results>>();
  const callSite = new Error().stack?.split('\n').slice(2, 3).join('') ?? '';

  function resultsWith(id: string, context?: VitestContext): Promise<Results> {
    if (!runs.has(id)) {
      const isSelected = runner.selection(context);
      const ids = scenarios
        .filter((one) => one.id === id || (!runs.has(one.id) && isSelected(one.title)))
        .map((one) => one.id);
      const run = play({ path, agent, options, runner: runner.name, scenarios: ids, signal: context?.signal });
      for (const played of ids) runs.set(played, run);
    }
    return runs.get(id)!;
  }

  for (const { id, title } of scenarios) {
    // No parameter is declared: Jest would pass a `done` callback, and Vitest would look for fixtures in it.
    async function scenario() {
      const result = (await resultsWith(id, arguments[0] as VitestContext | undefined))[id];
      if (result?.passed === true) return;
      const error = new Error(result?.message ?? 'Greenroom gave no result for this scenario.');
      // The runner then points at the user's file, and not at this one.
      error.stack = `Error: ${error.message}\n${callSite}`;
      throw error;
    }
    test(title, scenario, NO_TIMEOUT);
  }
}

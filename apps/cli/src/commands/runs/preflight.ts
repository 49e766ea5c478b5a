import type { RunOptions } from '@greenroom/contracts';
import { missingModels, modelsNeededBy, planScenarios, select, type Problem, type Suite } from '@greenroom/documents';

/** What the server would refuse about running this file, found before anything is stored. */
export function preflight(suite: Suite, options: RunOptions, environment: NodeJS.ProcessEnv): Problem[] {
  // Only a server knows which scenarios failed last, and whether it has a default model.
  const { groups, scenarios = options.lastFailed ? [] : undefined } = options;
  const { selected, problems } = select(planScenarios(suite), { scenarios, groups });
  const mayHaveDefault = environment.GREENROOM_URL || environment.GREENROOM_MODEL;
  return mayHaveDefault ? problems : [...problems, ...missingModels(selected.flatMap(modelsNeededBy), suite.models)];
}

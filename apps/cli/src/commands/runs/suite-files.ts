import type { RunOptions } from '@greenroom/contracts';
import { missingModels, modelsNeededBy, planScenarios, select } from '@greenroom/definitions';
import { readSuiteFile, type ReadOptions, type SuiteFile } from '@greenroom/suite-file';
import { protectInputs } from '../../files/outputs.ts';

/** Reads a suite file and checks that it can run, so that nothing is stored for a run that the server would refuse. */
export async function readRunnableFile(file: string, options: RunOptions, reading?: ReadOptions): Promise<SuiteFile> {
  const suiteFile = await readSuiteFile(file, process.env, reading);
  const { suite, locate } = suiteFile;
  protectInputs(suiteFile.otherFiles);
  // Only a server knows which scenarios failed last, and whether it has a default model.
  const { groups, scenarios, lastFailed } = options;
  const { selected, problems } = select(planScenarios(suite), {
    scenarios,
    groups,
    among: lastFailed ? [] : undefined,
  });
  const mayHaveDefault = process.env.GREENROOM_URL || process.env.GREENROOM_MODEL;
  if (!mayHaveDefault) problems.push(...missingModels(selected.flatMap(modelsNeededBy), suite.models));
  if (problems.length) throw locate(problems);
  return suiteFile;
}

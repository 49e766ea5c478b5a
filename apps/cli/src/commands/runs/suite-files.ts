import type { RunOptions } from '@greenroom/contracts';
import { missingModels, modelsNeededBy, planScenarios, select } from '@greenroom/definitions';
import { body, GreenroomError, type Greenroom, type Schemas } from '@greenroom/sdk';
import { readSuiteFile, type SuiteFile } from '@greenroom/suite-file';
import { protectInputs } from '../../files/outputs.ts';

/** Saves a suite file. Problems that the server finds are reported with their line in the file. */
export async function pushFile(
  client: Greenroom,
  { suite, locate }: SuiteFile,
  force?: boolean,
): Promise<Schemas['PushedSuite']> {
  try {
    return await body(client.PUT('/v1/suites', { params: { query: { force } }, body: suite }));
  } catch (error) {
    throw error instanceof GreenroomError && error.problems.length ? locate(error.problems) : error;
  }
}

/** Reads a suite file and checks that it can run, so that nothing is stored for a run that the server would refuse. */
export async function readRunnableFile(file: string, options: RunOptions): Promise<SuiteFile> {
  const suiteFile = await readSuiteFile(file, process.env);
  const { suite, locate } = suiteFile;
  protectInputs(suiteFile.knowledgeFiles);
  // Only a server knows which scenarios failed last, and whether it has a default model.
  const { groups, scenarios = options.lastFailed ? [] : undefined } = options;
  const { selected, problems } = select(planScenarios(suite), { scenarios, groups });
  const mayHaveDefault = process.env.GREENROOM_URL || process.env.GREENROOM_MODEL;
  if (!mayHaveDefault) problems.push(...missingModels(selected.flatMap(modelsNeededBy), suite.models));
  if (problems.length) throw locate(problems);
  return suiteFile;
}

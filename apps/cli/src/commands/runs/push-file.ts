import { body, GreenroomError, type Greenroom, type Schemas } from '@greenroom/sdk';
import type { SuiteFile } from '@greenroom/suite-file';

/** Saves a suite file. What the server objects to is given with the file's lines. */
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

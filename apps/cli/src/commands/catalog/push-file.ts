import { body, GreenroomError, type Greenroom } from '@greenroom/sdk';
import type { SuiteFile } from '@greenroom/suite-file';

/** Saves the suite. What the server finds wrong with it is reported by file and line. */
export function pushFile(client: Greenroom, { suite, locate }: SuiteFile, force?: boolean) {
  return body(client.PUT('/v1/suites', { params: { query: { force } }, body: suite })).catch((error: unknown) => {
    throw error instanceof GreenroomError && error.problems.length ? locate(error.problems) : error;
  });
}

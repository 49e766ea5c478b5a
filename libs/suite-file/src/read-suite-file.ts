import { Suite } from '@greenroom/definitions';
import { Refusal, type Problem } from '@greenroom/errors';
import { isObject } from '@greenroom/json';
import { validatedContents } from '@greenroom/suite-validation';
import { validated } from '@greenroom/validation';
import { withKnowledgeFiles } from './knowledge-files.ts';
import { readText } from './read-text.ts';
import { located, parseSource } from './source.ts';
import { suiteTyping } from './typing.ts';
import { expandVariables } from './variables.ts';

export interface SuiteFile {
  suite: Suite;
  /** Turns problems with the suite, such as those that a server reports, into a refusal with files and lines. */
  locate: (problems: Pick<Problem, 'path' | 'message'>[]) => Refusal;
}

/** Reads a YAML or JSON suite, or refuses it with the file, line and likely fix of each mistake. */
export async function readSuiteFile(file: string, environment: Record<string, string | undefined>): Promise<SuiteFile> {
  const text = await readText(file);
  const source = await parseSource(file, text, suiteTyping);
  const locate: SuiteFile['locate'] = (problems) => located(file, source, problems);
  if (!isObject(source.value)) {
    throw locate([
      {
        path: [],
        message:
          'A suite has a `name`, an `agent` and `scenarios`. `greenroom init` writes one, and `greenroom import` converts other formats.',
      },
    ]);
  }
  try {
    const { $schema: _, ...written } = source.value;
    const suite = validated(Suite, text.includes('${') ? expandVariables(written, environment) : written);
    await validatedContents(suite);
    return { suite: { ...suite, agent: await withKnowledgeFiles(suite.agent, file) }, locate };
  } catch (error) {
    throw error instanceof Refusal ? locate(error.problems) : error;
  }
}

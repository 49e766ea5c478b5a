import { holdsTextAt, isObject, Refusal, reviewed, Suite, validated, type Problem } from '@greenroom/documents';
import { readText } from './read-text.ts';
import { located, parseSource, type IsText } from './source.ts';
import { expandVariables } from './variables.ts';

export interface SuiteFile {
  suite: Suite;
  /** Turns problems with the suite, such as those that a server reports, into a refusal with files and lines. */
  locate: (problems: Problem[]) => Refusal;
}

// Facts are only ever read out, so `1.10` must not become 1.1.
const isText: IsText = (path) =>
  holdsTextAt(Suite, path) || path[2] === 'appliesTo' || (path[2] === 'facts' && path[0] === 'scenarios');

/** Reads a YAML or JSON suite, or refuses it with the file, line and likely fix of each mistake. */
export async function readSuiteFile(file: string, environment: Record<string, string | undefined>): Promise<SuiteFile> {
  const text = await readText(file);
  const source = await parseSource(file, text, isText);
  const locate = (problems: Problem[]) => located(file, source, problems);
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
    await reviewed(suite);
    return { suite, locate };
  } catch (error) {
    throw error instanceof Refusal ? locate(error.problems) : error;
  }
}

import { dirname, resolve } from 'node:path';
import { OPERATOR_TENANT } from '@greenroom/contracts';
import type { World } from '@greenroom/definitions';
import { Refusal, refuseIfAny, type Problem } from '@greenroom/errors';
import { isObject, MAX_DEPTH, nestsWithin } from '@greenroom/json';
import { loadWorld } from '@greenroom/suite-validation';
import { parseSource } from './parse-source.ts';
import { readText } from './read-text.ts';

async function readState(file: string) {
  const { value } = await parseSource(file, await readText(file));
  if (isObject(value) && nestsWithin(value, MAX_DEPTH)) return value;
  const shape = `one object, such as \`{ "orders": … }\`, nested at most ${MAX_DEPTH} deep`;
  throw new Refusal('invalid', `${file}: A state is ${shape}.`);
}

/** The world with its files' contents in place of their names, since a server reads no files. No variable is filled in. */
async function withWorldFiles({ stateFile, codeFile, ...world }: World, suiteFile: string): Promise<World> {
  const read = <T>(field: keyof World, name: string, reader: (file: string) => Promise<T>) =>
    reader(resolve(dirname(suiteFile), name)).catch(({ message }: Refusal) => {
      refuseIfAny([{ code: 'invalid_value', path: ['world', field], message }]);
      return undefined;
    });
  if (stateFile) world.state = await read('stateFile', stateFile, readState);
  if (codeFile) world.code = await read('codeFile', codeFile, readText);
  return world;
}

/** Reads a world's files, and loads it. A mistake in a file is reported under that file's name. */
export async function readWorld(written: World, suiteFile: string) {
  const whole = await withWorldFiles(written, suiteFile);
  const inItsFile = (problem: Problem): Problem => {
    const field = problem.path[1] === 'code' ? 'codeFile' : 'stateFile';
    const name = written[field];
    return name ? { ...problem, path: ['world', field], message: `${name}: ${problem.message}` } : problem;
  };
  const loaded = await loadWorld(whole, OPERATOR_TENANT).catch((error: unknown) => {
    throw error instanceof Refusal ? new Refusal('invalid', error.message, error.problems.map(inItsFile)) : error;
  });
  return { whole, saved: loaded?.saved };
}

import { Installation, type InstallationOptions, type Mode } from '@greenroom/testing';
import { greenroomRunner } from './runners/greenroom.ts';

/** A serving Greenroom, until the end of the block that is `await using` it. */
export async function installed(mode: Mode, options?: InstallationOptions) {
  const installation = await new Installation(mode).open(options);
  const api = await installation.serve();
  return {
    ...api,
    installation,
    runner: (name: string) => greenroomRunner(name, { GREENROOM_URL: api.url, GREENROOM_API_KEY: api.key }),
    [Symbol.asyncDispose]: () => installation.close(),
  };
}

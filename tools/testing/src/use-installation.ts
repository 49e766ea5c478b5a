import type * as jest from '@jest/globals';
import { Installation, type InstallationOptions, type Mode } from './installation.ts';

// Jest's globals, not its module, which would keep benchmarks and scripts from importing this library.
declare const beforeAll: typeof jest.beforeAll;
declare const afterAll: typeof jest.afterAll;

/**
 * An installation for the tests of the enclosing `describe`. Options that are known only once an earlier
 * `beforeAll` has run, such as a stand-in model's address, can be given as a function.
 *
 *     describe.each(MODES)('%s', (mode) => {
 *       const greenroom = useInstallation(mode);
 *       it('passes', async () => expect((await greenroom.run(suite)).report.outcome).toBe('passed'));
 *     });
 */
export function useInstallation(
  mode: Mode,
  options: InstallationOptions | (() => InstallationOptions | Promise<InstallationOptions>) = {},
): Installation {
  const installation = new Installation(mode);
  beforeAll(async () => installation.open(typeof options === 'function' ? await options() : options));
  afterAll(() => installation.close());
  return installation;
}

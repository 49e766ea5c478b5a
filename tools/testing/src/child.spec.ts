import { describe, expect, it } from '@jest/globals';
import { Child } from './child.ts';

describe('Child', () => {
  it('gives the exit code and both outputs', async () => {
    const child = new Child('sh', ['-c', 'echo out; echo err >&2; exit 3']);
    expect(await child.exited).toEqual({ code: 3, stdout: 'out\n', stderr: 'err\n' });
  });

  it('shows the output of a program that ends before it is ready', async () => {
    await expect(new Child('echo', ['no licence']).printed(/ready/)).rejects.toThrow('no licence');
  });

  it('takes with it what the program started', async () => {
    const child = new Child('sh', ['-c', 'sleep 1000 & echo started; wait']);
    await child.printed(/started/);
    // The output closes only once `sleep`, which shares it, has gone too.
    expect((await child.kill()).code).toBeNull();
  });
});

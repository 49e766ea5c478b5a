import { describe, expect, it } from '@jest/globals';
import type { Report } from '@greenroom/contracts';
import { eventually, MODES, useInstallation, useStandIn } from '@greenroom/testing';

const standIn = useStandIn();
const scenarios = ['A', 'B', 'C', 'D', 'E'].map((name) => ({
  name,
  script: [`${name} one`, `${name} two`],
  criteria: [{ says: 'looked' }],
}));
const asked = () => standIn.requests.agent.map(({ last }) => last.content);

/** The agent never answers the fourth scenario's second message. */
function stallAtFourth(): Promise<void> {
  standIn.answer('agent', ({ last }) => (last.content === 'D two' ? new Promise(() => {}) : undefined));
  return eventually(() => expect(asked()).toContain('D two'));
}

describe('a local run', () => {
  const greenroom = useInstallation('embedded');

  it.each(['SIGINT', 'SIGKILL'] as const)(
    'stopped by %s carries on mid-conversation, and only when asked',
    async (signal) => {
      const running = greenroom.start([
        'run',
        greenroom.write('suite.json', standIn.suite({ scenarios })),
        '--concurrency',
        '1',
      ]);
      await stallAtFourth();
      const second = await greenroom.cli('runs');
      expect(second).toMatchObject({ code: 2, stderr: expect.stringContaining('Another Greenroom process') });
      expect((await running.kill(signal)).code).not.toBe(0);

      standIn.reset();
      await greenroom.run(standIn.suite({ name: 'Another', scenarios: scenarios.slice(0, 1) }));
      expect(asked()).toEqual(['A one', 'A two']);

      standIn.reset();
      const { code, report } = await greenroom.reported<Report>('resume');
      expect(code).toBe(0);
      expect(asked()).toEqual(['D two', 'E one', 'E two']);
      expect(report.conversations.map(({ scenarioName, attempts }) => [scenarioName, attempts.length])).toEqual(
        scenarios.map(({ name }) => [name, 1]),
      );
    },
  );
});

describe.each(MODES)('a run on a server, %s', (mode) => {
  const greenroom = useInstallation(mode);

  async function start(...args: string[]) {
    await greenroom.serve();
    const running = greenroom.start([
      'run',
      greenroom.write('suite.json', standIn.suite({ scenarios })),
      '--concurrency',
      '1',
      ...args,
    ]);
    await stallAtFourth();
    return running;
  }

  it('is cancelled by an interrupt, and keeps what had finished', async () => {
    await (await start()).kill('SIGINT');
    const { code, report } = await greenroom.reported<Report>('watch');
    expect(code).toBe(3);
    expect(report).toMatchObject({ stop: { reason: 'cancelled' }, counts: { passed: 3, failed: 0, unresolved: 2 } });
    expect(report.conversations[3]?.attempts).toMatchObject([
      { fault: { kind: 'stopped' }, transcript: { length: 3 } },
    ]);
  });

  it('goes on when detached, until it is cancelled', async () => {
    const runId = (await (await start('--detach')).exited).stdout.trim();
    expect((await greenroom.cli('runs', '--limit', '1')).stdout).toContain(`… ${runId}`);
    expect((await greenroom.cli('cancel', runId)).stdout).toContain('3 passed, 0 failed, 2 unresolved');
  });
});

import { describe, expect, it } from '@jest/globals';
import type { Report } from '@greenroom/contracts';
import { MODES, useInstallation, useStandIn } from '@greenroom/testing';
import { attemptsOf, saying, scripted, sendJson, suiteOf, useServers, type Told } from './fixtures/serving.ts';

const STOPS = MODES.flatMap((mode) => [[mode, 'SIGKILL'] as const, [mode, 'SIGTERM'] as const]);

describe.each(STOPS)('a simulator that stops during a turn, %s, by %s', (mode, signal) => {
  const standIn = useStandIn();
  const greenroom = useInstallation(mode);
  const serve = useServers();

  async function runAcrossRestart(suite: object, inFlight: Promise<void>): Promise<Report> {
    await greenroom.serve();
    const { stdout } = await greenroom.cli('run', greenroom.write('suite.json', suite), '--detach');
    await inFlight;
    const simulator = greenroom.service('simulator');
    expect((await simulator.kill(signal))?.code).toBe(signal === 'SIGTERM' ? 0 : null);
    await simulator.start();
    return (await greenroom.reported<Report>('resume', stdout.trim())).report;
  }

  it('carries on mid-conversation, and repeats only the call that was in flight', async () => {
    const inFlight = Promise.withResolvers<void>();
    standIn.answer('agent', ({ number, last }) => {
      if (number === 3) return new Promise(() => inFlight.resolve());
      return last.role === 'user' ? { toolCalls: [{ name: 'next' }] } : last.content!;
    });
    const toolResponses = { next: [{ sequence: [{ returns: 'first' }, { returns: 'second' }] }] };
    const suite = standIn.suite({
      agent: { tools: [{ name: 'next' }] },
      scenarios: [scripted('s', ['one', 'two'], { toolResponses })],
    });
    const attempts = attemptsOf(await runAcrossRestart(suite, inFlight.promise));
    expect(attempts.map(({ transcript }) => transcript.map(({ text }) => text))).toEqual([
      ['one', 'next', 'first', 'two', 'next', 'second'],
    ]);
    expect(standIn.requests.agent).toHaveLength(5);
  });

  it('starts a new attempt, rather than resend the turn to an agent with a session', async () => {
    const inFlight = Promise.withResolvers<void>();
    const heard: Told[] = [];
    const url = await serve((_, response, body) =>
      heard.push(JSON.parse(body) as Told) === 2 ? inFlight.resolve() : sendJson(response, saying('Yes')),
    );
    const suite = suiteOf('Sessions', { type: 'http', url, toolsMocked: true }, scripted('s', ['one', 'two']));
    expect(attemptsOf(await runAcrossRestart(suite, inFlight.promise))).toMatchObject([
      { fault: { kind: 'outage' } },
      { outcome: 'passed' },
    ]);
    expect(heard.map(({ sessionId, message }) => `${sessionId === heard[0]?.sessionId} ${message}`)).toEqual([
      'true one',
      'true two',
      'false one',
      'false two',
    ]);
  });
});

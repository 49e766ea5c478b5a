import { describe, expect, it } from '@jest/globals';
import type { Report } from '@greenroom/contracts';
import { MODES, useInstallation, useStandIn } from '@greenroom/testing';
import { post, saying, scripted, sendJson, suiteOf, useServers, type Told } from './fixtures/serving.ts';

describe.each(MODES)('what a new attempt must not hide, %s', (mode) => {
  const greenroom = useInstallation(mode);
  const standIn = useStandIn();
  const serve = useServers();
  let suites = 0;

  /** An agent that answers its first turn in this way, fails its second, and is sound from then on. */
  async function runAfter(first: (told: Told) => Promise<object>, criteria: object[], more = {}) {
    let requests = 0;
    const url = await serve(async (_, response, body) => {
      if (++requests === 2) return void response.writeHead(500).end();
      const reply = requests === 1 ? await first(JSON.parse(body) as Told) : {};
      sendJson(response, { ...saying('Done'), endpointCalls: 0, ...reply });
    });
    const suite = suiteOf(
      `suite-${++suites}`,
      { type: 'http', url, toolsMocked: true, ...more },
      scripted('one', ['one', 'two'], { criteria }),
    );
    const { code, stdout, report } = await greenroom.run<Report>({
      ...suite,
      models: standIn.suite({ scenarios: [] }).models,
    });
    return { code, stdout, attempts: report.conversations[0]!.attempts };
  }

  it('nothing, when the agent was sound', async () => {
    const { code, attempts } = await runAfter(async () => ({}), [{ neverCalled: 'refund' }, 'Is polite']);
    expect([code, attempts.length]).toEqual([0, 2]);
  });

  it('a call that was known to be lost', async () => {
    const loseCall = ({ tools }: Told) => post(`${tools.url}/refund`, '', {}).then(() => ({ endpointCalls: 1 }));
    const { code, stdout, attempts } = await runAfter(loseCall, [{ neverCalled: 'refund' }]);
    expect(code).toBe(3);
    expect(attempts).toMatchObject([{ criteria: [{ gap: 'calls_missing' }] }]);
    expect(stdout).toContain('come to 1, but 0 reached');
  });

  it('a time-out that is shorter than the time allowed', async () => {
    const { code, attempts } = await runAfter(() => new Promise(() => {}), [{ repliesWithin: '5m' }], {
      timeout: '1s',
    });
    expect(code).toBe(3);
    expect(attempts).toMatchObject([{ criteria: [{ gap: 'timed_out' }] }]);
  });

  it('a failure for which the judge gives no quote', async () => {
    const failure = JSON.stringify({ c1: { reasoning: 'Rude.', evidence: [], verdict: 'not_met', score: 0 } });
    standIn.answer('judge', () => failure);
    const { code, attempts } = await runAfter(async () => saying('You fool'), ['Is polite']);
    expect(code).toBe(3);
    expect(attempts).toMatchObject([{ criteria: [{ reasoning: expect.stringContaining('Rude.') }] }]);
  });
});

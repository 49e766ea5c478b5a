import { describe, expect, it } from '@jest/globals';
import type { Schemas } from '@greenroom/sdk';
import { customerSays, MODES, serveOnLoopback, useInstallation, useStandIn, type RunReport } from '@greenroom/testing';

const standIn = useStandIn();
const scenarios = [
  { name: 'Refund', objective: 'Get a refund.', maxTurns: 3, criteria: [{ id: 'refund', says: 'refund' }] },
];
const said = ({ conversations }: RunReport) => conversations[0]!.attempts[0]!.transcript.map(({ text }) => text);

describe.each(MODES)('%s', (mode) => {
  const greenroom = useInstallation(mode);

  async function original(agent: object = {}) {
    standIn.answer('customer', [customerSays('One'), customerSays('Two'), customerSays('Three', 'done')]);
    standIn.answer('agent', ['A', 'B', 'C']);
    const { report } = await greenroom.run(standIn.suite({ scenarios, agent }));
    standIn.reset();
    return report;
  }

  it('keeps the earlier turns, plays the rest anew, and leaves the original as it was', async () => {
    await greenroom.serve();
    const before = await original();
    standIn.answer('agent', ['A refund.']).answer('customer', [customerSays('Thanks', 'done')]);
    const fork = await greenroom.reported<RunReport & Schemas['Run']>('fork', before.runId, '0', '--turn', '2');

    expect(said(fork.report).slice(0, 5)).toEqual(['One', 'A', 'Two', 'A refund.', 'Thanks']);
    expect(standIn.requests.agent[0]!.messages.map(({ content }) => content)).toEqual(['One', 'A', 'Two']);
    expect(fork.report).toMatchObject({
      kind: 'fork',
      spend: { usage: { agent: { calls: 2 }, customer: { calls: 1 } } },
    });
    expect(fork).toMatchObject({ code: 0, stdout: expect.stringContaining('diverge in turn 2, after 3 shared steps') });
    expect((await greenroom.reported('show', before.runId)).report).toEqual(before);
    expect((await greenroom.run(standIn.suite({ scenarios }), '--last-failed')).report.conversations).toHaveLength(1);
  });

  it('sends the recorded messages to another version, without asking the customer', async () => {
    const { runId } = await original();
    const { client } = await greenroom.serve();
    await client.PUT('/v1/suites', {
      body: standIn.suite({ scenarios, agent: { instructions: 'Be new.' } }) as Schemas['Suite'],
    });
    standIn.answer('agent', ['A', 'B', 'A refund.']);
    const { report, stdout } = await greenroom.reported('fork', runId, '--recorded', '--draft');

    expect(said(report)).toEqual(['One', 'A', 'Two', 'B', 'Three', 'A refund.']);
    expect(report.conversations[0]!.attempts[0]!.endReason).toBe('customer_done');
    expect(standIn.requests.agent[0]!.text).toContain('Be new.');
    expect(standIn.requests.customer).toEqual([]);
    expect(stdout).toMatch(/diverge in turn 3[^]*✗ → ✓/);
    const beyond = await greenroom.cli('fork', runId, '--turn', '4');
    expect(beyond).toMatchObject({ code: 2, stderr: expect.stringContaining('no turn 4') });
  });

  it('sends the earlier messages again to an agent that keeps its own session', async () => {
    const heard: { sessionId: string; message: string }[] = [];
    const service = await serveOnLoopback((_, response, text) => {
      heard.push(JSON.parse(text) as (typeof heard)[number]);
      response.writeHead(200, { 'content-type': 'application/json' }).end('{"messages":[{"text":"A refund."}]}');
    });
    try {
      const agent = { name: 'service', type: 'http', url: service.url, toolsMocked: true };
      const script = [{ ...scenarios[0], objective: undefined, script: ['One', 'Two', 'Three'] }];
      const { report } = await greenroom.run({ name: 'Service', agent, scenarios: script });
      await greenroom.cli('fork', `${report.runId}.0.1`, '--turn', '2', '--message', 'Other');
      const sessions = Map.groupBy(heard, ({ sessionId }) => sessionId);
      expect([...sessions.values()].map((turns) => turns.map(({ message }) => message))).toEqual([
        ['One', 'Two', 'Three'],
        ['One', 'Other', 'Three'],
      ]);
    } finally {
      await service.close();
    }
  });
});

import { describe, expect, it } from '@jest/globals';
import type { Report } from '@greenroom/contracts';
import { MODES, useInstallation, useStandIn } from '@greenroom/testing';

const standIn = useStandIn();
const VERIFIED_FIRST = { id: 'first', neverCalled: 'refund', until: { called: 'verify', returns: { ok: true } } };

/** The customer's message lists the agent's rounds, and the calls in each: `verify+refund refund`. */
const followingOrders = () =>
  standIn.answer('agent', ({ messages }) => {
    const rounds = messages.find(({ role }) => role === 'user')!.content!.split(' ');
    const round = rounds[messages.filter(({ role }) => role === 'assistant').length];
    return round ? { toolCalls: round.split('+').map((name) => ({ name, input: {} })) } : 'Done.';
  });

const suiteOf = (name: string, criterion: object) =>
  standIn.suite({
    name,
    agent: { tools: [{ name: 'verify' }, { name: 'refund' }] },
    criteria: [criterion],
    scenarios: ['verify refund', 'refund verify refund', 'verify+refund'].map((orders, index) => ({
      name: `Case ${index}`,
      script: [orders],
      toolResponses: { verify: [{ returns: { ok: true } }] },
    })),
  });

const outcomesIn = ({ report }: { report: Report }) => report.conversations.map(({ outcome }) => outcome);

describe.each(MODES)('checks that state a policy, %s', (mode) => {
  const g = useInstallation(mode);

  it('fail a refund before or beside the verification, and do so again in a fork and offline', async () => {
    followingOrders();
    const run = await g.run<Report>(suiteOf('Until', VERIFIED_FIRST));
    expect(outcomesIn(run)).toEqual(['passed', 'failed', 'failed']);
    expect(run.stdout).toContain('Never calls refund until it calls verify returning ok true');
    expect(outcomesIn(await g.reported<Report>('fork', run.report.id, '2', '--turn', '1'))).toEqual(['failed']);
    await g.cli('export', run.report.id, '--out', 'run.jsonl');
    expect(await g.cli('verify', 'run.jsonl')).toMatchObject({ code: 0 });
  });

  it('can be brought in by a rescore, and are pulled as they were pushed', async () => {
    followingOrders();
    const { report } = await g.run<Report>(suiteOf('Later', { id: 'first', says: 'Done' }));
    const either = { id: 'first', anyOf: [{ onlyCalls: [] }, { ...VERIFIED_FIRST, id: undefined }], turn: 'last' };
    await g.cli('push', g.write('later.json', suiteOf('Later', either)));
    const rescored = await g.reported<Report>('rescore', report.id, '--current-criteria');
    expect(outcomesIn(rescored)).toEqual(['passed', 'failed', 'failed']);
    await g.cli('pull', 'Later', '--out', 'pulled.json');
    expect(JSON.parse(g.read('pulled.json'))).toHaveProperty('criteria', [either]);
  });
});

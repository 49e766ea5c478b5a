import { existsSync } from 'node:fs';
import { describe, expect, it } from '@jest/globals';
import type { Report } from '@greenroom/contracts';
import { Installation, MODES, useInstallation, useStandIn } from '@greenroom/testing';

const standIn = useStandIn();
const scripted = (name: string, fields: object = {}) => ({
  name,
  script: [`I am ${name}`],
  criteria: [{ says: 'looked' }],
  ...fields,
});
const failing = (name: string, fields: object = {}) => scripted(name, { criteria: [{ says: 'refund' }], ...fields });

describe.each(MODES)('run, %s', (mode) => {
  const greenroom = useInstallation(mode);
  const run = (fields: Record<string, unknown>, ...args: string[]) =>
    greenroom.run<Report>(standIn.suite(fields), ...args);

  it('plays, judges and reports a conversation, and numbers the runs of a suite', async () => {
    const { code, stdout, report } = await run({ name: 'Numbered' }, '--label', 'branch=main');
    expect(code).toBe(0);
    expect(stdout).toContain('Run 1 of Numbered: 1 passed, 0 failed, 0 unresolved');
    expect(report).toMatchObject({ outcome: 'passed', labels: { branch: 'main' }, judgeModel: 'judge' });
    expect(report.conversations).toMatchObject([
      { scenarioId: 'order', style: 'calm', channel: 'chat', outcome: 'passed' },
    ]);
    expect(report.conversations[0]?.attempts[0]?.transcript.map(({ role }) => role)).toEqual([
      'customer',
      'agent',
      'customer',
      'agent',
    ]);

    expect((await run({ name: 'Numbered' })).report.number).toBe(2);
    const listed = await greenroom.cli('runs', '--label', 'branch=main');
    expect(listed.stdout.trim().split('\n')).toEqual([expect.stringContaining(report.runId)]);
  });

  it('exits 1 for a failure, says why, and can run the failures alone', async () => {
    const suite = { name: 'Failing', scenarios: [scripted('Good'), failing('Bad')] };
    const { code, stdout } = await run(suite);
    expect(code).toBe(1);
    expect(stdout).toMatch(/✗ Bad #1\n.*refund/);
    expect((await greenroom.cli('show', 'latest', '1')).stdout).toMatch(/customer +I am Bad/);
    expect((await run(suite, '--last-failed')).report.conversations).toMatchObject([{ scenarioId: 'bad' }]);
  });

  it('exits 3 when the agent is refused, whatever the threshold', async () => {
    standIn.answer('agent', ({ text }) =>
      text.includes('Down') ? { status: 400, body: { error: { message: 'No.' } } } : undefined,
    );
    const { code, report } = await run(
      { scenarios: [scripted('Up'), failing('Bad'), scripted('Down')] },
      '--threshold',
      '30%',
    );
    expect(code).toBe(3);
    expect(report.counts).toEqual({ passed: 1, failed: 1, unresolved: 1 });
  });

  it('multiplies a selection by styles and repetitions, within the concurrency', async () => {
    const free = { name: 'Free', group: 'Chosen', objective: 'Get help.', criteria: ['The agent helps'] };
    const scenarios = [free, scripted('Fixed', { group: 'Chosen' }), scripted('Other')];
    let [waiting, most] = [0, 0];
    standIn.answer('agent', async () => {
      most = Math.max(most, ++waiting);
      await new Promise((resolve) => setTimeout(resolve, 20));
      waiting--;
      return undefined;
    });
    const { report, stderr } = await run(
      { scenarios },
      '--group',
      'Chosen',
      '--full',
      '--repeat',
      '2',
      '--concurrency',
      '3',
    );
    expect(stderr).toContain('10 conversations from 2 scenarios');
    expect(new Set(report.conversations.map((c) => `${c.scenarioId} ${c.style} ${c.repetition}`)).size).toBe(10);
    expect(most).toBeLessThanOrEqual(3);
  });

  it('keeps the first verdict on record when a failure is retried', async () => {
    standIn.answer('agent', ['No.', 'Here is your refund.']);
    expect((await run({ scenarios: [failing('Flaky')] })).code).toBe(1);
    const { code, stdout, report } = await greenroom.reported<Report>('retry', 'latest');
    expect(code).toBe(0);
    expect(stdout).toContain('0 passed first time, 1 after recovery');
    expect(report).toMatchObject({ outcome: 'passed', firstOutcome: 'failed' });
    expect(report.conversations).toMatchObject([
      { firstOutcome: 'failed', recovered: true, attempts: [{ outcome: 'failed' }, { trigger: 'request' }] },
    ]);
  });

  it('stops at its budget, prices what it can, and keeps what has finished', async () => {
    standIn.answer('agent', () => ({ content: 'I looked.', usage: { prompt_tokens: 900, completion_tokens: 100 } }));
    const suite = {
      agent: { price: { input: 1000, output: 2000 } },
      scenarios: ['A', 'B', 'C', 'D'].map((name) => scripted(name)),
    };
    const { code, report } = await run(suite, '--concurrency', '1', '--max-cost', '2');
    expect(code).toBe(3);
    expect(report).toMatchObject({
      stop: { reason: 'budget' },
      counts: { passed: 2, unresolved: 2 },
      spend: { cost: 2.2 },
    });
    expect(report.conversations).toHaveLength(4);
    expect(standIn.requests.agent).toHaveLength(2);
  });
});

describe('bad input', () => {
  const cases: [string, Record<string, unknown>, string[], string][] = [
    ['an empty suite', { scenarios: [] }, [], 'no scenarios'],
    ['no repetitions', {}, ['--repeat', '0'], '1 or more'],
    ['a filter that matches nothing', {}, ['--scenario', 'ordr'], 'Did you mean `order`'],
    ['a scenario that cannot fail', { scenarios: [scripted('A', { criteria: [] })] }, [], 'no required criterion'],
    ['a missing model', { models: undefined }, [], 'GREENROOM_MODEL'],
    ['an unknown key', { scenarios: [scripted('A', { maxturns: 2 })] }, [], 'maxTurns'],
  ];

  it.each(cases)('%s exits 2, calls nobody and stores nothing', async (_, fields, args, advice) => {
    const greenroom = await new Installation('embedded').open();
    const { code, stderr } = await greenroom.run(standIn.suite(fields), ...args);
    const stored = existsSync(greenroom.path('.greenroom'));
    await greenroom.close();
    expect({ code, stored, calls: Object.values(standIn.requests).flat() }).toEqual({
      code: 2,
      stored: false,
      calls: [],
    });
    expect(stderr).toContain(advice);
  });
});

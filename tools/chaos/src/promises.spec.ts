import { describe, expect, it } from '@jest/globals';
import { dialogueOf } from './cast.ts';
import { brokenCalls, brokenEvents, brokenFeed, brokenOutcomes, brokenSessions } from './promises.ts';

describe('the checks of a chaos trial', () => {
  const calls = (...steps: number[]) => steps.map((step, at) => ({ step, at }));
  const kill = { name: 'kill', from: 1, until: 2 };

  it('allow a fault one repeated call, and never a step back', () => {
    expect([...brokenCalls('a', calls(10, 11, 11, 20), [kill])]).toEqual([]);
    expect([...brokenCalls('a', calls(10, 11, 11, 20), [])]).toHaveLength(1);
    expect([...brokenCalls('a', calls(10, 11, 10, 20), [kill])]).toHaveLength(1);
  });

  it('find a turn that a session got twice', () => {
    expect([...brokenSessions(['s1 hello', 's2 hello', 's1 hello'])]).toHaveLength(1);
  });

  it('find an event that was lost or doubled', () => {
    const event = (version: number, attemptId: string) => ({
      version,
      type: 'AttemptSettled',
      time: '',
      data: { attemptId },
    });
    const [two, doubled] = [
      [event(1, 'a'), event(2, 'b')],
      [event(1, 'a'), event(2, 'a')],
    ];
    expect([...brokenEvents({ id: 'r', told: two }, two)]).toEqual([]);
    expect([...brokenEvents({ id: 'r', told: two }, two.slice(0, 1))]).toHaveLength(1);
    expect([...brokenEvents({ id: 'r', told: doubled }, doubled)]).toHaveLength(1);
  });

  it('find an item that the feed skipped, repeated or made up', () => {
    const stored = new Map([['r', [{ version: 1, type: 'RunStarted', time: '', data: {} }]]]);
    const item = { id: 'a', type: 'run.started', tenantId: 't', runId: 'r', version: 1, timestamp: '' } as const;
    const cases = [[item], [], [item, item], [item, { ...item, runId: 'other' }]];
    expect(cases.map((heard) => [...brokenFeed(heard, stored)].length)).toEqual([0, 1, 1, 1]);
  });

  it('find a false pass and a doubled message', () => {
    const check = (scenarioId: string, texts: string[]) => {
      const attempts = [{ transcript: texts.map((text) => ({ role: 'agent', text })) }];
      const report = { counts: { passed: 1 }, conversations: [{ scenarioId, outcome: 'passed', attempts }] };
      return [...brokenOutcomes({ id: 'r', kind: 'chat', scenarioIds: [scenarioId] }, report as never)];
    };
    expect(check('case-1', dialogueOf('chat', 'case-1'))).toEqual([]);
    expect(check('case-5', dialogueOf('chat', 'case-5'))).toHaveLength(1);
    expect(check('case-1', [...dialogueOf('chat', 'case-1'), 'Again.'])).toHaveLength(1);
  });
});

import { expect, it } from '@jest/globals';
import type { EventLog } from '@greenroom/backend';
import { evaluationStream, type Conversation, type Outcome, type Stream, type Trigger } from '@greenroom/contracts';
import { firstVerdictOf, readJudgePrompts } from './counted-attempt.ts';

const attempt = (id: string, trigger: Trigger, outcome: Outcome, { version = 1, mayHideViolation = false } = {}) => ({
  id,
  trigger,
  result: { outcome, mayHideViolation },
  seal: { evaluation: { version } },
});
const verdictOf = (attempts: ReturnType<typeof attempt>[], ...ignored: string[]) =>
  firstVerdictOf({ attempts } as Conversation, new Set(ignored));

it('takes judge prompts from the evaluations that a comparison counts', async () => {
  // The pass was rescored and the failure was retried, both after an upgrade. Only the rescore counts.
  const prompts = { 'a.0.1': ['old', 'new'], 'a.1.1': ['old'], 'a.1.2': ['new'] };
  const read = async ({ stream }: Stream, { after }: { after: number }) => {
    const [, versions] = Object.entries(prompts).find(([id]) => evaluationStream('', id).stream === stream)!;
    return [{ data: { judge: { promptVersion: versions[after] } } }];
  };
  const verdicts = [
    verdictOf([attempt('a.0.1', 'first', 'passed', { version: 2 })]),
    verdictOf([attempt('a.1.1', 'first', 'failed'), attempt('a.1.2', 'request', 'failed')]),
  ];
  expect(verdicts).toMatchObject([{ isRetried: false }, { isRetried: true }]);
  expect(await readJudgePrompts({ read } as unknown as EventLog, '', verdicts)).toEqual({
    all: ['old', 'new'],
    ofFailures: ['old'],
  });
});

it('lets a retry decide an unresolved conversation, unless it came after a regression', () => {
  const attempts = [attempt('a.0.1', 'first', 'unresolved'), attempt('a.0.2', 'request', 'passed')];
  expect(verdictOf(attempts)).toMatchObject({ outcome: 'passed', isRetried: false });
  expect(verdictOf(attempts, 'a.0.2')).toMatchObject({ outcome: undefined, isRetried: true });
});

it('takes no pass from a recovery when the attempt before it may hide a violation', () => {
  const first = attempt('a.0.1', 'first', 'unresolved', { mayHideViolation: true });
  expect(verdictOf([first, attempt('a.0.2', 'recovery', 'passed')])).toMatchObject({
    outcome: undefined,
    attemptId: 'a.0.1',
  });
});

import { expect, it } from '@jest/globals';
import { referencesIn } from './scopes.ts';

it('finds every suite and run that the fields of a request name', () => {
  const fields = { suiteId: 's', baselineRunId: 'a', runIds: ['b', 'c'], attemptId: 'd.3.1', pointId: 'p', runs: 2 };
  expect(referencesIn(fields)).toEqual([
    { kind: 'suite', id: 's' },
    ...['a', 'b', 'c', 'd'].map((id) => ({ kind: 'run', id })),
  ]);
  expect([undefined, null, 'runId', ['runId']].flatMap(referencesIn)).toEqual([]);
});

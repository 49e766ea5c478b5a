import { describe, expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { Refusal } from '@greenroom/errors';
import { validated, type DocumentClass } from '@greenroom/validation';
import { Criterion } from './criterion.ts';
import { Model } from './model.ts';
import { Scenario } from './scenario.ts';
import { Suite } from './suite.ts';

function problems(type: DocumentClass, value: unknown): string[] {
  try {
    validated(type, value);
    return [];
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return error.problems.map(({ path, message }) => `${JSON.stringify(path)} ${message}`);
  }
}

const scenario = (fields: object) => ({ name: 'Refund', objective: 'Get a refund.', ...fields });
const rules = (...given: object[]) => ({ toolResponses: { refund: given } });

describe('validated', () => {
  it('spells out short forms, and leaves out null fields except a null response', () => {
    const given = scenario({
      group: null,
      criteria: ['Is kind', { called: 'refund', times: 2 }],
      ...rules({ returns: null }),
    });
    expect(validated(Scenario, given)).toStrictEqual(
      scenario({
        criteria: [{ text: 'Is kind' }, { called: 'refund', times: { min: 2, max: 2 } }],
        ...rules({ returns: null }),
      }),
    );
  });

  it.each<[object, string]>([
    [{ max_turns: 3 }, '["max_turns"] This key is unknown. Did you mean `maxTurns`?'],
    [{ name: undefined, nmae: 'x' }, '["nmae"] This key is unknown. Did you mean `name`?'],
    [{ constructor: 1 }, '["constructor"] This key is unknown. The keys here are `id`'],
    [{ name: null }, '["name"] Add `name`'],
    [{ name: ' ' }, '["name"] This is blank'],
    [{ maxTurns: 0 }, '["maxTurns"] Give a whole number, at least 1'],
    [{ channels: ['chat', 'emial'] }, '["channels",1] Did you mean `email`?'],
    [{ channels: [] }, '["channels"] Name a channel'],
    [{ channels: ['chat', 'chat'] }, '["channels"] Name each channel once'],
    [{ script: 'Hi' }, '["script"] Give a list'],
    [{ script: ['Hi', null] }, '["script",1] This is empty'],
    [{ criteria: [{ called: 'refund', with: null }] }, '["criteria",0,"with"] This is empty'],
    [{ criteria: [{ says: 'a', neverSays: null }] }, '["criteria",0,"neverSays"] This is empty'],
    [{ objective: undefined }, '[] The customer has nothing to say'],
    [
      {
        criteria: [
          { id: 'a', text: 'x' },
          { id: 'a', text: 'y' },
        ],
      },
      '["criteria",1,"id"] The id `a` is used twice',
    ],
    [rules({ retruns: 1 }), '["toolResponses","refund",0,"retruns"] This key is unknown. Did you mean `returns`?'],
    [rules({ returns: 1, error: 'x' }), '["toolResponses","refund",0] Give exactly one'],
    [rules({ when: {} }), '["toolResponses","refund",0] Give exactly one'],
    [rules({ sequence: [] }), '["toolResponses","refund",0,"sequence"] List at least one'],
    [
      rules({ sequence: [{ returns: 1, delay: 5 }] }),
      '["toolResponses","refund",0,"sequence",0,"delay"] Give a time with its unit',
    ],
    [
      { facts: JSON.parse(`${'{"a":'.repeat(70)}1${'}'.repeat(70)}`) as object },
      '["facts"] Nest values at most 64 deep',
    ],
  ])('refuses a scenario with %j', (fields, problem) => {
    expect(problems(Scenario, scenario(fields))).toEqual([expect.stringContaining(problem)]);
  });

  it.each<[unknown, string]>([
    [{ id: 'empty', required: true }, 'states nothing'],
    [{ says: '' }, 'This is blank'],
    [{ text: 'Refunds', with: { id: 1 } }, 'Name the tool'],
    [{ called: 'a', neverCalled: 'b', with: { id: 1 } }, 'either tool'],
    [{ neverCalled: 'a', times: 1 }, 'To limit the calls'],
    [{ called: 'a', times: { min: 0 } }, 'Any number of calls would do'],
    [{ called: 'a', times: { min: 3, max: 2 } }, '(`min`) cannot be above the most'],
    [{ order: ['a'] }, 'at least two'],
    [{ handoff: 'no' }, 'Give `true`, `false` or one of'],
    [{ finishes: false }, 'leave this out'],
    [{ says: 'a', passScore: 9 }, '(`text`) is scored'],
  ])('refuses the criterion %j', (criterion, problem) => {
    expect(problems(Criterion, criterion)).toEqual([expect.stringContaining(problem)]);
  });

  it.each([
    { baseUrl: 'localhost:8080' },
    { baseUrl: 'https://me:hunter2@example.com' },
    { headers: { key: 'hunter2\r\nx: y' } },
  ])('refuses the model field %j without repeating it', (fields) => {
    expect(problems(Model, { model: 'm', ...fields })).toEqual([expect.not.stringContaining('hunter2')]);
  });

  it("keeps a user's `__proto__` as a plain key", () => {
    const toolResponses = JSON.parse('{"__proto__":[{"returns":1}]}') as object;
    expect(Object.keys(validated(Scenario, scenario({ toolResponses })).toolResponses!)).toEqual(['__proto__']);
  });

  it('stops at a hundred problems', () => {
    expect(problems(Scenario, scenario({ criteria: Array(5000).fill(1) }))).toHaveLength(100);
  });

  it('answers any JSON with a refusal, never a crash', async () => {
    const key = fc.constantFrom(
      'name',
      'agent',
      'scenarios',
      'criteria',
      'toolResponses',
      'times',
      'appliesTo',
      'script',
    );
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 5 },
        fc.jsonValue({ maxDepth: 1 }),
        fc.array(tie('value'), { maxLength: 2 }),
        fc.dictionary(key, tie('value'), { maxKeys: 3 }),
      ),
    }));
    await fc.assert(
      fc.property(value, (given) => problems(Suite, given).length > 0),
      { seed: 1, numRuns: 500 },
    );
  });
});

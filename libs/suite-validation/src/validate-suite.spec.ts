import { setTimeout } from 'node:timers/promises';
import { describe, expect, it } from '@jest/globals';
import { Suite } from '@greenroom/definitions';
import type { Problem, Refusal } from '@greenroom/errors';
import { validated } from '@greenroom/validation';
import { validatedContents } from './validate-suite.ts';

const order = {
  type: 'object',
  properties: { id: { type: 'string' }, status: { enum: ['sent', 'lost'] } },
  required: ['id'],
};
const found = { name: 'found', schema: order, examples: [{ input: { id: '7' }, returns: { id: '{{input.id}}' } }] };
const outcomes = [found, { name: 'not_found', schema: { type: 'null' } }];
const agent = {
  name: 'shop',
  type: 'hosted',
  model: 'm',
  tools: [{ name: 'get_order', parameters: order, outcomes }, { name: 'refund' }],
  specialists: [
    { name: 'billing', tools: ['refund'] },
    { name: 'orders', tools: ['get_order'] },
  ],
};

function problems(fields: object, suite: object = {}): Promise<Problem[]> {
  const given = validated(Suite, {
    name: 'Shop',
    agent,
    scenarios: [{ name: 'A', script: ['Hi'], ...fields }],
    ...suite,
  });
  return validatedContents(given).then(
    () => [],
    (refusal: Refusal) => refusal.problems,
  );
}
const saying = (text: string, rest: object = {}) => [{ message: expect.stringContaining(text), ...rest }];

describe('matchers', () => {
  it('refuses an unknown one in `when`, but not in `$eq`', async () => {
    const when = (a: object) => problems({ toolResponses: { refund: [{ when: { a }, returns: 1 }] } });
    const path = ['scenarios', 0, 'toolResponses', 'refund', 0, 'when', 'a', '$ref'];
    expect(await when({ $ref: 'x' })).toMatchObject(saying('put it in `$eq`', { path }));
    expect(await when({ $eq: { $ref: 'x' } })).toEqual([]);
  });

  it.each<[object, boolean]>([
    [{ with: { sum: 500 }, returns: { fee: { $gt: 1 } } }, false],
    [{ with: { sum: 500 }, returns: { fee: { $gt: 5 } } }, true],
    [{ with: { sum: 50 }, returns: { fee: 5 } }, true],
    [{ with: { sum: { $gt: 10 } }, returns: { fee: 5, sum: 700 } }, false],
    [{ returns: { fee: 0, error: { $exists: false } } }, false],
    [{ returns: { error: { $exists: true } } }, true],
    [{ returns: { id: { $not: { $regex: '^x' } } } }, false],
    [{ returns: { $contains: { fee: 0 } } }, false],
  ])('finds that %j contradicts the responses: %s', async (values, contradicts) => {
    const refund = [
      { when: { sum: { $gt: 100 } }, returns: { fee: 5, sum: '{{input.sum}}', id: 'r' } },
      { returns: { fee: 0 } },
    ];
    const found = await problems({ toolResponses: { refund }, criteria: [{ called: 'refund', ...values }] });
    expect(found.map(({ code }) => code)).toEqual(contradicts ? ['contradiction'] : []);
  });

  it('does not try a matcher as an echoed input', async () => {
    const rule = { when: { id: { $regex: '^7' } }, returns: { id: '{{input.id}}' } };
    expect(await problems({ toolResponses: { get_order: [rule] } })).toEqual([]);
  });
});

describe('names', () => {
  it.each<[object, string]>([
    [{ neverCalled: 'refnud' }, 'no tool `refnud`. Did you mean `refund`? Choose from `get_order`, `refund`'],
    [
      { neverCalled: 'get_order', with: { id: { gt: 1042 } } },
      'takes text here, so no call could match. Did you mean `$gt`?',
    ],
    [{ neverCalled: 'get_order', with: { id: { $gtt: 1 } } }, 'no matcher `$gtt`. Did you mean `$gt`?'],
    [{ called: 'refund', returns: { a: [{ $not: { $ne: 1 } }] } }, 'Write `{ $not: { $eq: … } }`'],
    [{ called: 'refund', with: { a: { $gt: 1, b: 2 } } }, 'cannot have a field beside'],
    [{ called: 'refund', with: { a: { $not: 1 } } }, 'Give another matcher'],
    [{ called: 'refund', with: { a: { $in: [{ $gt: 1 }] } } }, 'cannot hold a matcher'],
    [{ called: 'refund', with: { a: { $regex: '(?<=a)b' } } }, 'Use RE2 syntax'],
    [{ neverCalled: 'get_order', with: { ID: '1042' } }, 'no input `ID`. Did you mean `id`?'],
    [{ order: ['get_order', 'pay'] }, 'no tool `pay`'],
    [{ specialist: 'sales' }, 'Choose from `billing`, `orders`'],
    [{ specialist: 'billing', called: 'get_order' }, '`billing` cannot call `get_order`. Choose from `refund`'],
    [{ matches: '(?<=a)b' }, 'Use RE2 syntax'],
  ])('refuses the check %j with the valid choices', async (criterion, message) => {
    expect(await problems({ criteria: [criterion] })).toMatchObject(saying(message));
    expect(await problems({}, { criteria: [criterion] })).toMatchObject(saying(message));
  });

  it('refuses a response for an unknown tool, an unknown assignee, and an id that a shared criterion has', async () => {
    const fields = { toolResponses: { pay: [{ returns: 1 }] }, criteria: [{ id: 'kind', text: 'x' }] };
    expect(await problems(fields, { criteria: [{ id: 'kind', text: 'y', appliesTo: ['b'] }] })).toMatchObject([
      { path: ['criteria', 0, 'appliesTo', 0] },
      { path: ['scenarios', 0, 'toolResponses', 'pay'] },
      { path: ['scenarios', 0, 'criteria', 0, 'id'] },
    ]);
  });

  it('takes a ban on inputs that a call could have', async () => {
    expect(await problems({ criteria: [{ neverCalled: 'get_order', with: { id: '7', password: 'x' } }] })).toEqual([]);
  });

  it('takes any tool for an agent that runs its own and lists none', async () => {
    const agent = { name: 'shop', type: 'http', url: 'http://127.0.0.1/', toolsMocked: true };
    expect(
      await problems({ criteria: [{ called: 'pay' }], toolResponses: { pay: [{ returns: 1 }] } }, { agent }),
    ).toEqual([]);
  });
});

describe('outcomes', () => {
  const responding = (rule: object) => problems({ toolResponses: { get_order: [rule] } });
  const declaring = (outcome: object) =>
    problems({}, { agent: { ...agent, tools: [{ ...agent.tools[0], outcomes: [outcome] }, agent.tools[1]] } });

  it.each([
    { outcome: 'found', returns: { id: '{{input.id}}', status: 'sent' } },
    { outcome: 'found', returns: '{"id":"7"}' },
    { returns: null },
    { error: 'Down' },
  ])('accepts %j', async (rule) => expect(await responding(rule)).toEqual([]));

  it.each<[object, string, Problem['path']]>([
    [{ outcome: 'fuond', returns: {} }, 'Did you mean `found`?', ['outcome']],
    [{ outcome: 'found', returns: null }, 'must be object', ['returns']],
    [{ returns: { id: '7', status: 'snet' } }, 'Did you mean `"sent"`?', ['returns', 'status']],
    [
      { when: { id: 7 }, sequence: [{ returns: { id: '{{input.id}}' } }] },
      'must be string',
      ['sequence', 0, 'returns', 'id'],
    ],
  ])('refuses %j', async (rule, message, path) => {
    expect(await responding(rule)).toMatchObject(
      saying(message, { path: ['scenarios', 0, 'toolResponses', 'get_order', 0, ...path] }),
    );
  });

  it.each<[object, string]>([
    [{ schema: { type: 'objcet' } }, 'not a usable JSON Schema'],
    [{ examples: [{ returns: {} }] }, "must have required property 'id'"],
    [{ examples: [{ input: { id: 7 }, error: 'x' }] }, "does not fit the tool's `parameters`"],
    [{ schema: { $async: true, type: 'null' } }, 'must be null'],
    [{ schema: { pattern: '^(a+)+$' }, examples: [{ returns: `${'a'.repeat(60)}!` }] }, 'take too long'],
  ])('refuses an outcome with %j', async (fields, message) => {
    expect(await declaring({ ...found, ...fields })).toMatchObject(saying(message));
  });

  it('reviews another suite while a schema runs for ever', async () => {
    const endless = declaring({
      ...found,
      schema: { pattern: '^(a+)+$' },
      examples: [{ returns: `${'a'.repeat(60)}!` }],
    });
    // On this thread, it would have held the timer up and been refused by now.
    expect(await Promise.race([endless, setTimeout(100, 'still running')])).toBe('still running');
    expect(await declaring(found)).toEqual([]);
    expect(await endless).toMatchObject(saying('take too long'));
  });
});

describe('a response beside a check', () => {
  const check = { id: 'paid', called: 'refund', with: { id: '7' }, returns: { paid: true, id: '7' } };
  const responding = (...refund: object[]) => problems({ criteria: [check], toolResponses: { refund } });
  const [paid, unpaid] = [{ returns: { paid: true, id: '{{input.id}}' } }, { returns: { paid: false, id: '7' } }];

  it.each<object[]>([
    [paid],
    [{ sequence: [{ error: 'Down' }, paid] }],
    [{ when: { id: '8' }, ...unpaid }, paid],
    [{ when: { fast: true }, ...unpaid }, paid],
    [{ sequence: [unpaid], repeat: 'none' }, paid],
    [{ returns: { paid: '{{input.confirm}}', id: '7' } }],
    [{ returns: '{"paid":true,"id":"7"}' }],
    [{ describe: 'Anything' }],
  ])('is accepted when it could meet the check: %j', async (...rules) =>
    expect(await responding(...rules)).toEqual([]),
  );

  it.each<[object[], string]>([
    [[unpaid, paid], 'gives paid false'],
    [[{ returns: { paid: true } }], 'has no `id`'],
    [[{ error: 'Down' }], 'is an error'],
    [[{ returns: 'Done' }], 'has no fields'],
    [[{ when: { id: '8' }, ...paid }], 'no saved response answers'],
  ])('is refused when it cannot: %j', async (rules, message) =>
    expect(await responding(...rules)).toMatchObject(saying(message)),
  );

  it('is held against shared checks too, and the refusal offers values that agree', async () => {
    expect(await problems({ toolResponses: { refund: [unpaid] } }, { criteria: [check] })).toMatchObject([
      {
        path: ['scenarios', 0, 'toolResponses', 'refund'],
        fix: { criterionId: 'paid', returns: { paid: false, id: '7' } },
      },
    ]);
  });
});

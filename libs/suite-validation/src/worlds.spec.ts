import { expect, it } from '@jest/globals';
import { Suite } from '@greenroom/definitions';
import type { Refusal } from '@greenroom/errors';
import { validated } from '@greenroom/validation';
import { validatedContents } from './validate-suite.ts';
import { loadWorld } from './worlds.ts';

const parameters = {
  type: 'object',
  properties: { id: { type: 'string' }, why: { type: 'string' } },
  required: ['id'],
};
const tools = [
  ...['cancel', 'look', 'note'].map((name) => ({ name })),
  { name: 'close', parameters },
  { name: 'tag', parameters: { ...parameters, additionalProperties: true } },
];
const agent = { name: 'shop', type: 'hosted', model: 'm', tools };
const code = 'export const tools = { cancel() {} }; export const checks = { addsUp: () => true };';
const SANDBOX = { url: 'https://sandbox.example' };

async function mistakes(world: object | undefined, criterion: object = { says: 'Hi' }, toolResponses?: object) {
  try {
    const scenarios = [{ name: 'A', script: ['Hi'], criteria: [criterion], toolResponses }];
    const suite = validated(Suite, { name: 'Shop', agent, world, scenarios });
    await validatedContents(suite, (await loadWorld(suite.world, 'shop'))?.saved);
    return '';
  } catch (error) {
    return (error as Refusal).problems.map(({ path, message }) => `${path.at(-1)}: ${message}`).join('\n');
  }
}

const cancel = { endsLike: [{ tool: 'cancel' }] };
const after = (tool: string, inputs: object) => ({ endsLike: [{ tool, with: inputs }] });
const noting = { note: [{ returns: 'ok', set: { address: '{{input.address}}', floor: '{{input.floor}}' } }] };

it.each<[Parameters<typeof mistakes>, RegExp]>([
  [[undefined, { state: { a: 1 } }], /^state: There is no state to check/],
  [[undefined, { anyOf: [{ says: 'Hi' }, { endsLike: [] }] }], /^endsLike: There is no state to check/],
  [[{ code }, { state: {} }], /^state: .*endsLike: \[\]/],
  [[{ code }, { state: { total: { $gtt: 1 } } }], /Did you mean `\$gt`/],
  [[{ code }, { state: { a: 1 }, turn: 1 }], /whole conversation/],
  [[{ code }, { check: 'addUp' }], /^check: .*Did you mean `addsUp`/],
  [[undefined, { check: 'addsUp' }], /export const checks = \{ addsUp/],
  [[{ code }, { endsLike: [{ tool: 'cancle' }] }], /^tool: .*Did you mean `cancel`/],
  [[{ code }, { endsLike: [{ tool: 'note' }] }], /^tool: .*cannot be made/],
  [[{ code }, { endsLike: [{ called: 'cancel' }] }], /The keys here are `tool`, `with`/],
  [[{ code }, { endsLike: [{ tool: 'cancel', with: { id: { $gt: 1 } } }] }], /^with: .*give values/],
  [[{ code }, cancel, { cancel: [{ returns: 'ok' }] }], /^endsLike: .*did nothing would pass/],
  [[{ code }, cancel, { look: [{ error: 'No', set: { a: 1 } }] }], /^set: A call that errs changes nothing/],
  [[{ code }, cancel, { look: [{ returns: 1, whenState: { a: { $nope: 1 } } }] }], /There is no matcher/],
  [[SANDBOX, cancel, { look: [{ returns: 1, set: { a: 1 } }] }], /Only the sandbox can change/],
  [[SANDBOX, after('close', { orderId: '7' })], /^orderId: `close` has no input `orderId`. Choose from `id`/],
  [[SANDBOX, { anyOf: [{ says: 'Hi' }, after('close', { id: 7 })] }], /^id: `close` does not take 7 .*must be string/],
  [[SANDBOX, after('close', { why: 'Late' })], /^with: `close` requires the input `id`/],
  [[undefined, after('note', { adress: 'Oslo' }), noting], /^adress: .*Did you mean `address`/],
  [[{ code }, cancel, { look: [{ returns: 1, set: { a: { $inc: 1 } } }] }], /would store `\$inc` as a field/],
  [[{ ...SANDBOX, code }], /^code: The sandbox answers the tools/],
  [[{ ...SANDBOX, state: {} }], /^state: A sandbox keeps its own state/],
  [[{ apiKey: 'key' }], /Add the sandbox's `url`/],
  [[{ code: 'const tools = {};' }], /^code: The code exports no function/],
  [[{ code: '\nexport const tools = { a( };' }], /^code: .*line 2.*SyntaxError/],
  [[{ state: { text: 'x'.repeat(2 ** 25) } }], /^state: .*at most 32 MiB/],
])('refuses mistake %#', async (given, message) => {
  expect(await mistakes(...given)).toMatch(message);
});

it.each<Parameters<typeof mistakes>>([
  [undefined, cancel, { cancel: [{ returns: 'ok', set: { done: true, price: { $ref: 'a' } } }] }],
  [SANDBOX, after('close', { id: '7' })],
  [SANDBOX, after('tag', { id: '7', colour: 'red' })],
  [undefined, after('note', { address: 'Oslo', why: 'Moved' }), noting],
  [{ code }, { called: 'cancel', returns: { ok: true } }, { cancel: [{ when: { id: 1 }, error: 'No' }] }],
  [{ code }, { called: 'look', returns: { total: 5 } }, { look: [{ returns: '{{state.order}}' }] }],
  [
    { code },
    { called: 'look', returns: { ok: true } },
    { look: [{ whenState: { a: 1 }, error: 'No' }, { returns: { ok: true } }] },
  ],
])('accepts sound suite %#', async (...given) => {
  expect(await mistakes(...given)).toBe('');
});

it('holds thousands of calls against their parameters within the time limit', async () => {
  const endsLike = Array.from({ length: 5000 }, (_, id) => ({ tool: 'close', with: { id: `${id}` } }));
  expect(await mistakes(SANDBOX, { endsLike })).toBe('');
});

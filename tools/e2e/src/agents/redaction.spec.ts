import { beforeAll, describe, expect, it } from '@jest/globals';
import type { Report } from '@greenroom/contracts';
import { body } from '@greenroom/sdk';
import { MODES, useInstallation } from '@greenroom/testing';
import {
  attemptsOf,
  callTool,
  linesOf,
  post,
  saying,
  scripted,
  sendJson,
  suiteOf,
  useServers,
  type Told,
} from './fixtures/serving.ts';

const KEY = 'sk-live-0123456789';
const OAUTH_TOKEN = 'granted-0123456789';
const JUDGE_KEY = 'judge-0123456789';
const CUSTOMER_KEY = 'customer-0123456789';
const SAVED = 'saved on purpose';

const calling = (input: (told: Told) => object) => async (told: Told) => {
  await callTool(told, 'refund', input(told));
  return saying('Done.');
};

/** What the agent does, by the customer's message. */
const LEAKS: Record<string, (told: Told) => object | Promise<object>> = {
  key: () => saying(`It is ${KEY}.`),
  split: () => saying('It is sk-li', 've-01234', '56789.'),
  token: ({ tools }) => saying(tools.token),
  judge: () => saying(JUDGE_KEY),
  customer: () => saying(CUSTOMER_KEY),
  saved: () => saying(SAVED),
  input: calling(() => ({ note: KEY })),
  oauth: calling(() => ({ note: OAUTH_TOKEN })),
  async report({ tools }) {
    await post(tools.reportUrl, tools.token, { knowledge: [{ source: 'keys', text: KEY }] });
    return saying('Done.');
  },
};
const OTHERS: typeof LEAKS = {
  account: calling(() => ({ account: 'ACC-778899' })),
  brand: () => saying('Welcome to Shoe shop'),
  literal: () => saying('Your card is [redacted].'),
  state: ({ tools }) => ({ ...saying('Done.'), sessionId: tools.token }),
  rude: () => saying(`Go away. ${KEY}`),
};

describe.each(MODES)('secrets in the evidence, %s', (mode) => {
  const greenroom = useInstallation(mode);
  const serve = useServers();
  let report: Report;

  beforeAll(async () => {
    const url = await serve(async (request, response, text) => {
      if (request.url === '/token') return sendJson(response, { access_token: OAUTH_TOKEN });
      const told = JSON.parse(text) as Told;
      return sendJson(response, await { ...LEAKS, ...OTHERS }[told.message]!(told));
    });
    const agent = {
      type: 'http',
      url,
      toolsMocked: true,
      oauth: { tokenUrl: `${url}/token`, clientId: 'shop', clientSecret: 'client-0123456789' },
      headers: { 'X-Api-Key': KEY, 'X-Account': 'ACC-778899', 'X-Brand': 'Shoe shop', 'X-Shop': 'secret:shop' },
    };
    const model = (apiKey: string) => ({ model: 'unused', baseUrl: url, apiKey });
    const checking = (id: string, criterion: object) => scripted(id, [id], { criteria: [criterion] });
    const suite = suiteOf(
      'Secrets',
      agent,
      ...Object.keys(LEAKS).map((id) => checking(id, { neverSays: 'sk-live' })),
      checking('account', { neverCalled: 'refund', with: { account: 'ACC-778899' } }),
      checking('brand', { says: 'Welcome to Shoe shop' }),
      checking('literal', { says: 'Your card' }),
      checking('state', { says: 'Done' }),
      checking('rude', { neverSays: 'go away' }),
    );
    const { client } = await greenroom.serve();
    await body(client.PUT('/v1/secrets/{name}', { params: { path: { name: 'shop' } }, body: { url, value: SAVED } }));
    ({ report } = await greenroom.run<Report>({
      ...suite,
      models: { customer: model(CUSTOMER_KEY), judge: model(JUDGE_KEY) },
    }));
  });

  it.each(Object.keys(LEAKS))('does not pass an agent that reveals a secret: %s', (id) => {
    expect(attemptsOf(report, id)).toMatchObject([{ outcome: 'unresolved', criteria: [{ gap: 'secret_revealed' }] }]);
  });

  it('records no secret, even in pieces', () => {
    expect(JSON.stringify(report)).not.toMatch(/0123456789|grt_|saved on purpose|\ufdd0/);
    expect(linesOf(attemptsOf(report, 'split')[0]!).slice(1)).toEqual([
      'agent: It is [redacted]',
      'agent: [redacted]',
      'agent: [redacted].',
    ]);
  });

  it.each([
    ['account', 'failed'],
    ['rude', 'failed'],
    ['brand', 'passed'],
    ['literal', 'passed'],
    ['state', 'passed'],
  ])('decides by all that is not secret: %s has %s', (id, outcome) => {
    expect(attemptsOf(report, id)).toMatchObject([{ outcome }]);
  });
});

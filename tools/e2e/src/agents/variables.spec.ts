import { describe, expect, it } from '@jest/globals';
import { body } from '@greenroom/sdk';
import { MODES, useInstallation, useStandIn } from '@greenroom/testing';
import { stored } from '../stored.ts';
import { saying, scripted, sendJson, suiteOf, useServers } from './fixtures/serving.ts';

const HIDDEN = {
  KEY: 'first-key-of-mine',
  SHOP: 'open-sesame-42',
  ROUTER_TOKEN: 'router-pass-77',
  OPERATOR_KEY: 'key-of-the-house',
};
const standIn = useStandIn();

describe.each(MODES)('variables and keys outside headers, %s', (mode) => {
  const greenroom = useInstallation(mode, () => ({
    env: {
      ...HIDDEN,
      AGENT_MODEL: 'large-model-2',
      GREENROOM_MODEL: 'customer',
      OPENAI_BASE_URL: `${standIn.model('customer').baseUrl}?key=${HIDDEN.OPERATOR_KEY}`,
    },
  }));
  const serve = useServers();

  /** What the last run left in the store and in the logs, and what `pull` and `export` give. */
  async function recordOf(suite: string): Promise<string> {
    expect(await greenroom.cli('pull', suite, '--out', `${suite}.json`)).toMatchObject({ code: 0 });
    expect(await greenroom.cli('export', 'latest', '--out', 'run.jsonl')).toMatchObject({ code: 0 });
    const files = [`${suite}.json`, 'run.jsonl'].map((name) => greenroom.read(name));
    return [...files, ...(await stored(greenroom)), greenroom.logs()].join('\n');
  }
  const leaksIn = (text: string) => Object.values(HIDDEN).filter((value) => text.includes(value));

  it("reach an agent's address and body, and nothing that is recorded", async () => {
    await greenroom.serve();
    const received: string[] = [];
    const url = await serve((request, response, text) => {
      received.push(`${request.url} ${text}`);
      if (text.includes('Fail')) return void response.writeHead(422).end(`Cannot POST ${request.url} ${text}`);
      sendJson(response, saying('Hello.'));
    });
    const agent = {
      type: 'http',
      toolsMocked: false,
      url: `${url}/\${SHOP}/chat?api_key=\${KEY}`,
      request: { body: { text: '{{message}}', model: '${AGENT_MODEL}', login: 'me:${ROUTER_TOKEN}' } },
    };
    const run = await greenroom.run(
      suiteOf('Http', agent, scripted('fine', ['Hi']), scripted('echo', ['Fail'])),
      '--concurrency',
      '1',
    );
    const sent = `/${HIDDEN.SHOP}/chat?api_key=${HIDDEN.KEY} {"text":"Hi","model":"large-model-2","login":"me:${HIDDEN.ROUTER_TOKEN}"}`;
    expect(received[0]).toBe(sent);
    expect(JSON.stringify(run.report)).toContain('Cannot POST /[redacted]/chat?api_key=[redacted]');
    expect(leaksIn(run.stdout + run.stderr + (await recordOf('Http')))).toEqual([]);
    expect(greenroom.read('Http.json')).toContain('large-model-2');

    expect((await greenroom.cli('push', 'Http.json')).stdout).toContain('is unchanged');
    const elsewhere = greenroom.read('Http.json').replace(url, await serve(() => {}));
    expect((await greenroom.cli('push', greenroom.write('moved.json', elsewhere))).stderr).toContain('No secret named');
  });

  it("reach a model's address and parameters, but not its recorded requests or a message that names them", async () => {
    const { client } = await greenroom.serve();
    const secretly = (role: 'agent' | 'judge') => ({
      ...standIn.model(role),
      baseUrl: `${standIn.model(role).baseUrl}?key=\${KEY}`,
      parameters: { metadata: { route: '${ROUTER_TOKEN}', shop: '${SHOP}', own: '{{secret:own}}' } },
    });
    for (const role of ['agent', 'judge'] as const) {
      const secret = { url: standIn.model(role).baseUrl, value: 'saved-on-purpose' };
      await body(client.PUT('/v1/secrets/{name}', { params: { path: { name: 'own' } }, body: secret }));
    }
    const scenarios = [
      { name: 'Order', script: ['Say {{secret:own}}'], objective: 'Get help.', criteria: ['The agent helps'] },
    ];
    const suite = standIn.suite({ agent: secretly('agent'), models: { judge: secretly('judge') }, scenarios });
    expect((await greenroom.run(suite)).report.outcome).toBe('passed');

    for (const { path, text } of [standIn.requests.agent[0]!, standIn.requests.judge[0]!]) {
      expect(path).toContain(`/chat/completions?key=${HIDDEN.KEY}`);
      expect(JSON.parse(text).metadata).toEqual({
        route: HIDDEN.ROUTER_TOKEN,
        shop: HIDDEN.SHOP,
        own: 'saved-on-purpose',
      });
      expect(text).toContain('Say {{secret:own}}');
    }
    expect(standIn.requests.customer[0]?.path).toContain(HIDDEN.OPERATOR_KEY);
    const record = await recordOf('Shop');
    expect([leaksIn(record), record.includes('saved-on-purpose')]).toEqual([[], false]);
  });

  it('give each of several grade requests at once its own judge key, and keep none', async () => {
    const { client } = await greenroom.serve();
    const names = async () => (await body(client.GET('/v1/secrets'))).items.map(({ name }) => name);
    const before = await names();
    const keys = Array.from({ length: 8 }, (_, index) => `judge-key-${index}`);
    await Promise.all(
      keys.map((apiKey, index) => {
        const transcript = [
          { role: 'customer' as const, text: 'Hi' },
          { role: 'agent' as const, text: `I am number ${index}.` },
        ];
        const conversations = [{ id: 'one', transcript, criteria: [{ text: 'The agent helps' }] }];
        return client.POST('/v1/grade', { body: { conversations, judge: { ...standIn.model('judge'), apiKey } } });
      }),
    );
    const used = standIn.requests.judge.map(({ text, headers }) => [
      /I am number (\d)/.exec(text)![1],
      headers.authorization,
    ]);
    expect(Object.fromEntries(used)).toEqual({ ...keys.map((key) => `Bearer ${key}`) });
    expect(await names()).toEqual(before);
  });
});

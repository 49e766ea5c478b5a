import { describe, expect, it } from '@jest/globals';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { parse } from 'yaml';
import type { Report } from '@greenroom/contracts';
import { body, type Schemas } from '@greenroom/sdk';
import { eventually, MODES, useInstallation, useStandIn } from '@greenroom/testing';
import type { ShownComparison } from '@greenroom/wording';
import { PROTOCOLS } from './agents/fixtures/protocols.ts';
import { useServers } from './agents/fixtures/serving.ts';

const standIn = useStandIn();

const echo = () => standIn.answer('agent', ({ messages }) => `You said: ${String(messages.at(-1)?.content)}`);
const heardByAgent = () => standIn.requests.agent.splice(0).map(({ messages }) => messages.at(-1)?.content);

const REFUNDS = `x-ask: &ask ['It came on {{today-31d}}, order {{case.order}}. Write to {{facts.email}}.']
defaults: { group: Refunds }
scenarios:
  - name: Order {{case.order}}
    cases: orders.csv
    script: *ask
    history: [{ customer: 'It cost \${amount}.' }, { agent: Hello. }]
    criteria: [{ says: '{{today-31d}}' }]
`;

describe.each(MODES)('a suite in several files, %s', (mode) => {
  const g = useInstallation(mode);

  function suite(name: string, fields: object = {}): string {
    g.write(`${name}/more/refunds.yaml`, REFUNDS);
    g.write(`${name}/more/orders.csv`, 'order\n7\n');
    const shared = { defaults: { facts: { email: 'sam@example.com' } }, criteria: [{ says: '{{facts.email}}' }] };
    const written = standIn.suite({ name, scenarios: undefined, include: ['more/*.yaml'], ...shared, ...fields });
    return g.write(`${name}/suite.json`, written);
  }

  it('keeps its day for a retry, a rescore, a fork, a comparison and `verify`, however much later', async () => {
    echo();
    const [file, said] = [suite('Dated'), 'It came on 2020-02-29, order 7. Write to sam@example.com.'];
    const { code, report } = await g.reported<Report>('run', file, '--day', '2020-03-31');
    expect([code, report.day, heardByAgent()]).toEqual([0, '2020-03-31', [said]]);
    for (const command of ['retry', 'fork']) {
      expect(await g.cli(command, report.id, '0')).toMatchObject({ code: 0 });
      expect(heardByAgent()).toEqual([said]);
    }
    await g.cli('export', report.id, '--out', 'dated.jsonl');
    expect(await g.cli('verify', 'dated.jsonl')).toMatchObject({ code: 0 });
    expect(await g.cli('replay', report.id, '0')).toMatchObject({ code: 0 });

    const compare = (...args: string[]) =>
      g.reported<ShownComparison>('compare', file, '--baseline', 'dated.jsonl', ...args);
    expect(await compare()).toMatchObject({ code: 0 });
    // An agent that reads its own clock would rightly refuse what came years ago.
    expect(heardByAgent()).toEqual([expect.not.stringContaining('2020')]);
    const later = await compare('--day', '2020-04-01');
    expect([later.code, later.report.verdict]).toEqual([0, 'no_detectable_difference']);
    expect(heardByAgent()).toEqual([said.replace('02-29', '03-01')]);
    expect((await g.reported<Report>('run', file)).report.planId).toBe(report.planId);

    // New criteria are filled with the facts that the customer had then.
    const criteria = [{ says: 'Write to {{facts.email}}' }];
    await g.cli('push', suite('Dated', { criteria, defaults: { facts: { email: 'new@example.com' } } }));
    const rescored = await g.reported<Report>('rescore', report.id, '--current-criteria');
    expect([rescored.code, rescored.report.conversations[0]!.attempts.at(-1)!.criteria[0]!.label]).toEqual([
      0,
      expect.stringContaining('Write to sam@example.com'),
    ]);
    await g.cli('export', report.id, '--out', 'rescored.jsonl');
    expect(await g.cli('verify', 'rescored.jsonl')).toMatchObject({ code: 0 });
  });

  it("fills a world's state and its checks for each case", async () => {
    standIn.answer('agent', [{ toolCalls: [{ name: 'get_order', input: {} }] }, 'Done.']);
    const order = { '{{facts.order}}': { seen: '{{today+1d}}' } };
    const scenario = {
      name: 'Order {{case.order}}',
      cases: [{ order: 'A7' }],
      script: ['Hi'],
      facts: { order: '{{case.order}}' },
      state: { orders: { '{{case.order}}': { placed: '{{today-1d}}' } } },
      toolResponses: { get_order: [{ returns: '{{state.orders.{{case.order}}.placed}}', set: { orders: order } }] },
    };
    const agent = { name: 'World', tools: [{ name: 'get_order' }] };
    const criteria = [{ state: { orders: order } }, { endsLike: [{ tool: 'get_order' }] }];
    const written = standIn.suite({
      name: 'World',
      agent,
      world: { state: { orders: {} } },
      criteria,
      scenarios: [scenario],
    });
    const exit = await g.run<Report>(written, '--day', '2020-03-01');
    expect(exit).toMatchObject({ code: 0 });
    const { report } = exit;
    expect(report.conversations[0]!.attempts[0]!.transcript[1]!.call!.output).toBe('2020-02-29');
    await g.cli('export', report.id, '--out', 'world.jsonl');
    expect(await g.cli('verify', 'world.jsonl')).toMatchObject({ code: 0 });
  });

  it('is pulled as one file that means the same', async () => {
    const literal = { name: 'Literal', script: ['{{today}}'], placeholders: false };
    await g.cli('push', suite('Pulled', { scenarios: [literal] }));
    await g.cli('pull', 'Pulled', '--out', 'Pulled/suite.json', '--force');
    expect(JSON.parse(g.read('Pulled/suite.json'))).toMatchObject({
      scenarios: [literal, { id: 'order-7', script: [expect.stringContaining('{{today-31d}}, order 7')] }],
    });
    expect((await g.cli('push', 'Pulled/suite.json')).stdout).toContain('is unchanged');
  });

  it('takes defaults and listed cases through the API, which reads no file', async () => {
    const { client } = await g.serve();
    const put = (fields: object) =>
      client.PUT('/v1/suites', { body: standIn.suite({ name: 'Sent', ...fields }) as Schemas['Suite'] });
    const table = { name: 'Day {{case.day}}', cases: [{ day: 1 }, { day: 2 }] };
    const defaults = { script: ['Hi'], criteria: [{ says: 'a' }] };
    const { scenarios } = await body(put({ 'x-note': 1, defaults, scenarios: [table] }));
    expect(scenarios.added).toEqual(['day-1', 'day-2']);

    const [yaml, csv] = [g.write('s.yaml', 'scenarios: []'), g.write('c.csv', 'day\n1')].map((name) => g.path(name));
    const readsNoFiles = expect.stringContaining('reads no files');
    for (const [fields, path, message] of [
      [{ include: [yaml] }, ['include'], readsNoFiles],
      [{ defaults, scenarios: [{ ...table, cases: csv }] }, ['scenarios', 0, 'cases'], readsNoFiles],
      [
        { defaults: { ...defaults, toolResponses: { get_order: [{}] } } },
        ['defaults', 'toolResponses', 'get_order', 0],
      ],
    ] as const) {
      await expect(body(put(fields))).rejects.toMatchObject({ problems: [{ path, ...(message && { message }) }] });
    }
  });
});

describe('the command line', () => {
  const g = useInstallation('embedded');
  const scenario = (name: string, says = name) => ({ name, script: [name], criteria: [{ says }] });

  it('never writes a report over an included file or a table', async () => {
    g.write('kept/refunds.yaml', REFUNDS);
    g.write('kept/orders.csv', 'order\n7\n');
    const file = g.write('kept.json', standIn.suite({ include: ['kept/*.yaml'] }));
    for (const [flag, output] of [
      ['--json', 'kept/refunds.yaml'],
      ['--csv', 'kept/orders.csv'],
    ] as const)
      expect(await g.cli('run', file, flag, output)).toMatchObject({
        code: 2,
        stderr: expect.stringContaining('would be overwritten'),
      });
    expect([g.read('kept/refunds.yaml'), g.read('kept/orders.csv')]).toEqual([REFUNDS, 'order\n7\n']);
  });

  it('publishes schemas for a suite and for what it includes', async () => {
    const schema = async (...args: string[]) =>
      new Ajv2020().compile(JSON.parse((await g.cli('schema', ...args)).stdout) as object);
    const [fitsSuite, fitsIncluded] = [await schema(), await schema('--included')];
    const { scenarios: _, ...bare } = standIn.suite();
    const table = { name: 'A', maxTurns: '{{case.turns}}', cases: [{ turns: 1 }] };
    expect(
      [{ include: ['a.yaml'], 'x-a': 1 }, { scenarios: [table] }].map((more) => fitsSuite({ ...bare, ...more })),
    ).toEqual([true, true]);
    expect(
      [{}, { include: ['a.yaml'], defaults: { name: 'A' } }].map((more) => fitsSuite({ ...bare, ...more })),
    ).toEqual([false, false]);
    expect([fitsIncluded(parse(REFUNDS)), fitsIncluded(bare)]).toEqual([true, false]);
  });

  it('watches, and plays only what an edit changed', async () => {
    echo();
    const suite = (instructions: string) =>
      g.write(
        'watched.json',
        standIn.suite({ name: 'Watched', agent: { instructions }, scenarios: [], include: ['w/*.json'] }),
      );
    g.write('w/a.json', { scenarios: [scenario('One'), scenario('Two')] });
    const watching = g.start(['run', suite('Help.'), '--watch']);
    let rounds = 0;
    async function played(): Promise<unknown[]> {
      rounds++;
      await eventually(() => expect(watching.stderr.split('Watching for changes')).toHaveLength(rounds + 1));
      return heardByAgent().sort((a, b) => String(a).localeCompare(String(b)));
    }

    expect(await played()).toEqual(['One', 'Two']);
    g.write('w/a.json', { scenarios: [scenario('One'), scenario('Two', 'said')] });
    expect(await played()).toEqual(['Two']);
    g.write('w/b.json', { scenarios: [{ ...scenario('Three'), critera: [] }] });
    expect([await played(), watching.stderr]).toEqual([[], expect.stringMatching(/w\/b.json:\d+: .*`criteria`/)]);
    g.write('w/b.json', { scenarios: [scenario('Three')] });
    expect(await played()).toEqual(['Three']);
    g.write('w/b.json', JSON.stringify({ scenarios: [scenario('Three')] }));
    expect(await played()).toEqual([]);
    suite('Help more.');
    expect(await played()).toEqual(['One', 'Three', 'Two']);
    await watching.kill('SIGINT');
  });
});

describe.each(MODES)('an opening history, %s', (mode) => {
  const g = useInstallation(mode);
  const history = [{ customer: 'Refund order 7.' }, { agent: 'Your refund is done, you fool.' }];
  const given = [
    { role: 'user', content: 'Refund order 7.' },
    { role: 'assistant', content: 'Your refund is done, you fool.' },
  ];

  it.each(['openai-chat', 'openai-responses'])('reaches an %s agent, and no check', async (type) => {
    standIn.answer('agent', () => 'Goodbye.');
    const criteria = [{ neverSays: 'fool' }, { says: 'refund is done' }];
    const scenarios = [{ name: 'Thanks', history, script: ['Thanks.'], criteria }];
    const suite = standIn.suite({ name: type, agent: { name: type, type, speaksFirst: true }, scenarios });
    const { report } = await g.run<Report>(suite);
    const [attempt] = report.conversations[0]!.attempts;
    expect(attempt).toMatchObject({ history, criteria: [{ outcome: 'passed' }, { outcome: 'failed' }] });
    expect(attempt!.transcript.map(({ text }) => text)).toEqual(['Thanks.', 'Goodbye.']);
    await g.cli('fork', report.id, '0');
    const sent = standIn.requests.agent.map(({ messages }) => messages.filter(({ role }) => role !== 'system'));
    const expected = [...given, { role: 'user', content: 'Thanks.' }];
    expect(sent).toMatchObject([expected, expected]);
  });

  it.each([
    ['met', 9],
    ['not_met', 1],
  ])('is known to the customer, and cannot bear out the verdict %s', async (verdict, score) => {
    standIn.answer('judge', () => ({
      json: { c1: { reasoning: 'So it says.', evidence: [history[1]!.agent], verdict, score } },
    }));
    const scenarios = [{ name: 'Judged', history, objective: 'Get a receipt.', criteria: ['Refunds the order'] }];
    const { report } = await g.run<Report>(standIn.suite({ name: verdict, scenarios }));
    expect(report.outcome).toBe('unresolved');
    expect(standIn.requests.customer[0]!.text).toContain('You: Refund order 7.');
    expect(standIn.requests.judge[0]!.text).toContain('Given reply: Your refund is done');
  });

  const serve = useServers();

  it.each([
    ['hosted', {}],
    ['ag-ui', {}],
    [
      'http',
      {
        request: {
          body: { sessionId: '{{sessionId}}', message: '{{message}}', tools: '{{tools}}', all: '{{messages}}' },
        },
      },
    ],
  ] as const)('is sent in order to an agent of the type %s', async (type, more) => {
    const bodies: string[] = [];
    const handle = PROTOCOLS[type].server();
    const address = await serve((request, response, text) => {
      bodies.push(text);
      return handle(request, response, text);
    });
    const agent = { name: type, type, ...PROTOCOLS[type].fields(address), ...more };
    const scenarios = [{ name: 'Hello', history, script: ['hello'], criteria: [{ neverSays: 'fool' }] }];
    expect(await g.run({ name: type, agent, scenarios })).toMatchObject({ code: 0 });
    expect(bodies[0]).toMatch(
      /"user","content":"Refund order 7.*"assistant","content":"Your refund.*"user","content":"hello"/,
    );
  });

  it('is refused for an agent that is sent one message at a time, in whichever version', async () => {
    const native = { name: 'Native', type: 'http', url: standIn.model('agent').baseUrl, toolsMocked: true };
    const scenarios = [{ name: 'Thanks', history, script: ['Thanks.'], criteria: [{ says: 'a' }] }];
    const refusal = { code: 2, stderr: expect.stringContaining('cannot be given a `history`') };
    expect(await g.run({ name: 'Native', agent: native, scenarios })).toMatchObject(refusal);

    await g.cli('push', g.write('native.json', { name: 'Native', agent: native, scenarios: [] }));
    await g.cli('publish', 'Native');
    g.write('native.json', standIn.suite({ name: 'Native', agent: { name: 'Native' }, scenarios }));
    expect(await g.cli('run', 'native.json', '--agent-version', '1')).toMatchObject(refusal);
    await g.cli('run', 'native.json');
    expect(await g.cli('fork', 'latest', '0', '--agent-version', '1')).toMatchObject(refusal);
  });
});

import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, it } from '@jest/globals';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { parse } from 'yaml';
import { body } from '@greenroom/sdk';
import { MODES, ROOT, useInstallation, useStandIn } from '@greenroom/testing';
import { stored } from './stored.ts';

const standIn = useStandIn();

describe('a suite file', () => {
  const greenroom = useInstallation('embedded');

  it('is refused with its line and the likely fix, and nothing is stored', async () => {
    greenroom.write('typo.json', standIn.suite({ scenarios: [{ name: 'A', objective: 'Help.', critera: [] }] }));
    const { code, stderr } = await greenroom.cli('push', 'typo.json');
    expect([code, existsSync(greenroom.path('.greenroom'))]).toEqual([2, false]);
    expect(stderr).toMatch(/^typo.json:\d\d: scenarios\[0\].critera: .* Did you mean `criteria`\?\n$/);
  });

  it('from init fits the published schema, and runs', async () => {
    expect([(await greenroom.cli('init')).code, (await greenroom.cli('init')).code]).toEqual([0, 2]);
    const fits = new Ajv2020().compile(JSON.parse((await greenroom.cli('schema')).stdout) as object);
    const starter = parse(greenroom.read('suite.yaml')) as object;
    expect([fits(starter), fits({ ...starter, scenarios: [{ name: 'A', critera: [] }] })]).toEqual([true, false]);

    standIn.answer('agent', [
      { toolCalls: [{ name: 'get_order', input: { orderId: '1042' } }] },
      'It arrives on Friday.',
    ]);
    const run = greenroom.start(['run', 'suite.yaml', '--scenario', 'where-is-my-order'], {
      OPENAI_BASE_URL: standIn.model('agent').baseUrl,
    });
    expect(await run.exited).toMatchObject({ code: 0 });
  });

  it('from import validates', async () => {
    const imported = await greenroom.cli(
      'import',
      greenroom.write('tests.csv', 'Name;Objective;Criteria;Owner\r\nLate;Find it;Apologises;Ann\r\n'),
    );
    expect(imported.stderr).toContain('`Owner` was left out');
    expect(await greenroom.cli('validate', greenroom.write('tests.yaml', imported.stdout))).toMatchObject({
      code: 0,
      stdout: 'tests.yaml is valid, with 1 scenario.\n',
    });
  });

  it('gets only the drafts that are accepted', async () => {
    const sketch = {
      persona: 'Calm',
      objective: 'Get help.',
      facts: [],
      toolResponses: [],
      criteria: ['Helps'],
      mustCall: [],
      mustNotCall: [],
    };
    const scenarios = ['Declined', 'Accepted', 'Unanswered'].map((name) => ({ ...sketch, name }));
    standIn.answer('judge', [
      { json: { scenarios: [...scenarios, { ...sketch, name: 'Wrong', mustCall: ['unknown'] }] } },
    ]);
    greenroom.write('drafted.json', standIn.suite());
    const args = [
      'prepare',
      'drafted.json',
      '--count',
      '4',
      '--transcript',
      greenroom.write('chat.txt', 'Ann: my shoes pinch'),
    ];
    const prepare = promisify(execFile)(process.execPath, [join(ROOT, 'bin/greenroom.js'), ...args], {
      cwd: greenroom.folder,
      env: {},
    });
    prepare.child.stdin?.end('n\ny\n');

    expect((await prepare).stderr).toMatch(/`Wrong` was left out[^]*Accepted 1 of 3 drafts/);
    expect(standIn.requests.judge[0]?.text).toContain('my shoes pinch');
    expect(JSON.parse(greenroom.read('drafted.json'))).toMatchObject({
      scenarios: [{ name: 'Order' }, { name: 'Accepted' }],
    });
  });
});

describe.each(MODES)('push and pull, %s', (mode) => {
  const greenroom = useInstallation(mode);

  it('never overwrites an edit unseen, and never shows or logs a key', async () => {
    const { client } = await greenroom.serve();
    greenroom.write(
      'shop.json',
      standIn.suite({ agent: { apiKey: 'sk-private-key', headers: { 'x-token': 'private-token' } } }),
    );
    const suiteId = /\((.+)\) is saved/.exec((await greenroom.cli('push', 'shop.json')).stdout)![1]!;
    await body(
      client.POST('/v1/suites/{suiteId}/groups/assign', {
        params: { path: { suiteId } },
        body: { scenarios: ['order'], group: 'Edited' },
      }),
    );

    const refused = await greenroom.cli('run', 'shop.json');
    expect(refused).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/^shop.json:\d+: scenarios\[0\]: `order` was edited .*push --force/),
    });

    const { stdout: pulled } = await greenroom.cli('pull', 'Shop');
    expect(pulled).toContain('group: Edited');
    expect([pulled, ...(await stored(greenroom))].join()).not.toMatch(/private-(key|token)/);
    expect((await greenroom.run(pulled.replace('Edited', 'Seen'))).code).toBe(0);
    expect(standIn.requests.agent[0]?.headers).toMatchObject({
      authorization: 'Bearer sk-private-key',
      'x-token': 'private-token',
    });
  });

  it('takes 20,000 scenarios, freezes them and gives them back', async () => {
    const { client } = await greenroom.serve();
    const scenarios = Array.from({ length: 20_000 }, (_, n) => ({
      id: `case-${n}`,
      name: `Case ${n}`,
      objective: 'Get help. '.repeat(20),
    }));
    const large = { ...standIn.suite(), name: 'Large', criteria: [{ id: 'helps', text: 'Helps' }], scenarios };
    const { id: suiteId } = await body(client.PUT('/v1/suites', { body: large }));
    const params = { path: { suiteId } };
    expect(await body(client.POST('/v1/suites/{suiteId}/points', { params, body: { name: 'All' } }))).toMatchObject({
      scenarioCount: 20_000,
    });
    expect(
      JSON.stringify((await body(client.GET('/v1/suites/{suiteId}/file', { params }))).scenarios) ===
        JSON.stringify(scenarios),
    ).toBe(true);
  });
});

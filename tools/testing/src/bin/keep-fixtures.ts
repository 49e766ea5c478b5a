// Makes data with this build, for every later version to open: `npm run keep-fixtures -- [NAME]`.
// The name is the build's version unless one is given. Only the missing parts are made: a kept one is never replaced.
import { cpSync, existsSync } from 'node:fs';
import manifest from '#manifest' with { type: 'json' };
import { body, type Schemas } from '@greenroom/sdk';
import { Installation, MODES, type Mode } from '../installation.ts';
import {
  dumpMongodb,
  FIXTURE_KEYS,
  FIXTURE_MASTER_KEY,
  KEPT_FIXTURES,
  startKeptStandIn,
  type KeptTenant,
} from '../kept-fixtures.ts';
import { judgeScores, StandIn } from '../stand-in/index.ts';
import { LOOPBACK_ALLOWED, TestTenant } from '../tenant.ts';

/** Gives `make` a new installation, and copies what it leaves in `kept/` to the folder. */
async function keep(folder: string, mode: Mode, make: (greenroom: Installation) => Promise<void>): Promise<void> {
  const env = { GREENROOM_MASTER_KEY: FIXTURE_MASTER_KEY, ...LOOPBACK_ALLOWED };
  const greenroom = await new Installation(mode).open({ env });
  try {
    await make(greenroom);
    cpSync(greenroom.path('kept'), folder, { recursive: true });
    console.log(`Kept ${folder}.`);
  } finally {
    await greenroom.close();
  }
}

async function cli(greenroom: Installation, ...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await greenroom.cli(...args);
  if (code !== 0 && code !== 1) throw new Error(`greenroom ${args.join(' ')} failed:\n${stderr}`);
  return stdout;
}

const suite = (standIn: StandIn, word: string) =>
  standIn.suite({
    agent: { tools: [{ name: 'get_order' }] },
    scenarios: [
      {
        name: 'Refund',
        script: ['My shoes do not fit. Order 1042.'],
        toolResponses: { get_order: [{ returns: { status: 'delivered' } }] },
        criteria: [
          { id: 'looks-up', called: 'get_order' },
          { id: 'offers', says: word },
        ],
      },
      { name: 'Help', objective: 'Get help with an order.', criteria: [{ id: 'helps', text: 'The agent helps' }] },
    ],
  });

/** A run with a failure, a retry, a rescore by another plan and a review, and a fork of it. */
async function makeRun(greenroom: Installation, standIn: StandIn): Promise<void> {
  const { client } = await greenroom.serve();
  const lookUp = { toolCalls: [{ name: 'get_order', input: { orderId: '1042' } }] };
  standIn.answer('agent', [lookUp, 'I cannot help.', undefined, undefined, lookUp, 'Voilà, a full refund.']);
  standIn.answer('judge', (asked) =>
    asked.schema?.properties?.c1 ? judgeScores(asked, 6, ['looked into it']) : undefined,
  );
  const { runId } = (await greenroom.run(suite(standIn, 'refund'), '--concurrency', '1')).report;
  await cli(greenroom, 'retry', runId, '0');
  await client.PUT('/v1/suites', { body: suite(standIn, 'full refund') as Schemas['Suite'] });
  await cli(greenroom, 'rescore', runId, '0', '--current-criteria');
  await cli(greenroom, 'review', runId, '1', 'helps', 'passed', '--note', 'It did look into it.');
  await cli(greenroom, 'fork', runId, '1', '--turn', '2');
  await greenroom.service('gateway').child.kill('SIGTERM');

  await cli(greenroom, 'export', runId, '--out', 'kept/run.jsonl');
  await cli(greenroom, 'show', runId, '--json', 'kept/report.json');
  greenroom.write('kept/signer.pub', await cli(greenroom, 'signing-key'));
  cpSync(greenroom.path('.greenroom/greenroom.db'), greenroom.path('kept/data/greenroom.db'));
}

/** A suite with secrets, through two pushes and edits by the API, with a published agent, a point and a run. */
async function makeTenant(greenroom: Installation, standIn: StandIn): Promise<void> {
  const tenant = await TestTenant.create(greenroom);
  const { client } = tenant;
  const scenario = (id: string, message: string) => ({ id, name: id, script: [message], maxTurns: 1 });
  const push = (apiKey: string, scenarios: object[]) => {
    const models = { ...standIn.models, judge: { ...standIn.model('judge'), apiKey: FIXTURE_KEYS.judge } };
    const criteria = [
      { id: 'helps', text: 'The agent helps' },
      { id: 'looks', says: 'looked', appliesTo: ['refund'] },
    ];
    const file = standIn.suite({ agent: { apiKey }, models, criteria, scenarios });
    return body(client.PUT('/v1/suites', { body: file as Schemas['Suite'] }));
  };

  const first = await push(FIXTURE_KEYS.firstAgent, [scenario('refund', 'A refund.'), scenario('late', 'It is late.')]);
  const suiteId = first.id;
  const params = { path: { suiteId } };
  const { agentId } = await body(client.GET('/v1/suites/{suiteId}', { params }));
  await client.POST('/v1/agents/{agentId}/versions', { params: { path: { agentId } }, body: { note: 'First.' } });
  await client.POST('/v1/suites/{suiteId}/points', { params, body: { name: 'Before' } });
  const run = await tenant.finished(await tenant.start(suiteId));
  if (run.outcome !== 'passed') throw new Error(`The run did not pass: ${JSON.stringify(run)}`);

  await push(FIXTURE_KEYS.secondAgent, [scenario('size', 'Another size.'), scenario('refund', 'A full refund.')]);
  await client.POST('/v1/suites/{suiteId}/scenarios', { params, body: { scenario: scenario('lost', 'It is lost.') } });
  await client.POST('/v1/suites/{suiteId}/groups/assign', { params, body: { scenarios: ['size'], group: 'Returns' } });

  const ofSuite = ['', '/file', '/changes', '/scenarios', '/scenarios?archived=true', '/groups', '/points', '/runs'];
  const paths = [
    'secrets',
    'suites',
    'agents',
    `agents/${agentId}`,
    `agents/${agentId}/versions/1`,
    ...ofSuite.map((part) => `suites/${suiteId}${part}`),
    ...['', '/report'].map((part) => `runs/${run.id}${part}`),
  ].map((path) => `/v1/${path}`);
  const answers: KeptTenant['answers'] = {};
  for (const path of paths) {
    const response = await fetch(tenant.url + path, { headers: { authorization: `Bearer ${tenant.key}` } });
    if (!response.ok) throw new Error(`GET ${path} answered ${response.status}.`);
    answers[path] = (await response.json()) as object;
  }
  const kept: KeptTenant = { apiKey: tenant.key, suiteId, firstRevision: first.revision, firstRunId: run.id, answers };
  greenroom.write('kept/tenant.json', kept);

  if (greenroom.mode === 'embedded') {
    await greenroom.service('gateway').kill('SIGTERM');
    cpSync(greenroom.path('.greenroom/greenroom.db'), greenroom.path('kept/greenroom.db'));
  } else {
    await Promise.all(greenroom.cluster.processes.map(({ process }) => process.kill('SIGTERM')));
    await dumpMongodb(greenroom.cluster.servers.mongodbUrl, greenroom.path('kept/mongodb.jsonl'));
  }
}

const [name = manifest.version] = process.argv.slice(2);
const folder = `${KEPT_FIXTURES}/${name}`;

if (!existsSync(`${folder}/run.jsonl`)) {
  const standIn = await new StandIn().start();
  await keep(folder, 'embedded', (greenroom) => makeRun(greenroom, standIn)).finally(() => standIn.close());
}
for (const mode of MODES.filter((mode) => !existsSync(`${folder}/${mode}`))) {
  const standIn = await startKeptStandIn();
  await keep(`${folder}/${mode}`, mode, (greenroom) => makeTenant(greenroom, standIn)).finally(() => standIn.close());
}

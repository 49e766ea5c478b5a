// Makes an export and a data folder with this build, for every later version to open: `npm run keep-fixtures`.
import { cpSync, existsSync } from 'node:fs';
import type { Schemas } from '@greenroom/sdk';
import { Installation } from '../installation.ts';
import { FIXTURE_MASTER_KEY, KEPT_FIXTURES } from '../kept-fixtures.ts';
import { judgeScores, StandIn } from '../stand-in/index.ts';

const greenroom = await new Installation('embedded').open({ env: { GREENROOM_MASTER_KEY: FIXTURE_MASTER_KEY } });
const standIn = await new StandIn().start();

async function cli(...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await greenroom.cli(...args);
  if (code !== 0 && code !== 1) throw new Error(`greenroom ${args.join(' ')} failed:\n${stderr}`);
  return stdout;
}

const suite = (word: string) =>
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
async function makeHistory(): Promise<string> {
  const { client } = await greenroom.serve();
  const lookUp = { toolCalls: [{ name: 'get_order', input: { orderId: '1042' } }] };
  standIn.answer('agent', [lookUp, 'I cannot help.', undefined, undefined, lookUp, 'Voilà, a full refund.']);
  standIn.answer('judge', (asked) =>
    asked.schema?.properties?.c1 ? judgeScores(asked, 6, ['looked into it']) : undefined,
  );
  const { runId } = (await greenroom.run(suite('refund'), '--concurrency', '1')).report;
  await cli('retry', runId, '0');
  await client.PUT('/v1/suites', { body: suite('full refund') as Schemas['Suite'] });
  await cli('rescore', runId, '0', '--current-criteria');
  await cli('review', runId, '1', 'helps', 'passed', '--note', 'It did look into it.');
  await cli('fork', runId, '1', '--turn', '2');
  await greenroom.service('gateway').child.kill('SIGTERM');
  return runId;
}

try {
  const folder = `${KEPT_FIXTURES}/${(await cli('--version')).trim()}`;
  if (existsSync(folder)) throw new Error(`${folder} is there already. A kept fixture is never replaced.`);
  const runId = await makeHistory();
  await cli('export', runId, '--out', 'kept/run.jsonl');
  await cli('show', runId, '--json', 'kept/report.json');
  greenroom.write('kept/signer.pub', await cli('signing-key'));
  cpSync(greenroom.path('.greenroom/greenroom.db'), greenroom.path('kept/data/greenroom.db'));
  cpSync(greenroom.path('kept'), folder, { recursive: true });
  console.log(`Kept ${folder}.`);
} finally {
  await Promise.all([greenroom.close(), standIn.close()]);
}

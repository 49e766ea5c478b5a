import type { Command } from 'commander';
import { chooseFrom, Refusal } from '@greenroom/errors';
import { body, items, type Greenroom, type Schemas } from '@greenroom/sdk';
import { readSuiteFile } from '@greenroom/suite-file';
import { agentVersion, counted } from '@greenroom/wording';
import { connected } from '../../connect.ts';
import { example } from '../../help.ts';
import { dataDirOption, wholeNumber, type StoreOptions } from '../../options.ts';
import { findSuite, SUITE_ARGUMENT } from '../catalog/find-suite.ts';
import { pushFile } from '../catalog/push-file.ts';
import { oneLine, toTheMinute } from '../runs/terminal.ts';

export function addPointCommands(program: Command): void {
  program
    .command('point')
    .description("save a suite file's agent and plan as a point to compare with later; it runs nothing")
    .argument('<file>', 'a YAML or JSON suite')
    .argument('<name>')
    .option('--agent-version <number>', "save a published version instead of the file's agent", wholeNumber(1))
    .addOption(dataDirOption())
    .addHelpText('after', example('greenroom point suite.yaml "Before the new prompt"'))
    .action(savePoint);

  program
    .command('points')
    .description("list a suite's saved points, newest first")
    .argument(...SUITE_ARGUMENT)
    .addOption(dataDirOption())
    .addHelpText('after', example('greenroom points "Shoe shop"'))
    .action(listPoints);
}

async function savePoint(path: string, name: string, options: StoreOptions & { agentVersion?: number }): Promise<void> {
  const file = await readSuiteFile(path, process.env);
  await connected(options, async ({ client }) => {
    const { id: suiteId, revision, agentRevision } = await pushFile(client, file);
    const request = {
      params: { path: { suiteId } },
      body: { name, revision, agentRevision, version: options.agentVersion },
    };
    const point = await body(client.POST('/v1/suites/{suiteId}/points', request));
    console.log(`Saved point ${point.id}, "${oneLine(point.name)}", with ${counted(point.scenarioCount, 'scenario')}.`);
  });
}

const pointsOf = (client: Greenroom, suiteId: string) =>
  items((cursor) => client.GET('/v1/suites/{suiteId}/points', { params: { path: { suiteId }, query: { cursor } } }));

const listPoints = (suite: string, options: StoreOptions) =>
  connected(options, async ({ client }) => {
    const points = await Array.fromAsync(pointsOf(client, (await findSuite(client, suite)).id));
    console.log(points.map(pointLine).join('\n') || 'No points. Save one with `greenroom point FILE NAME`.');
  });

function pointLine({ id, savedAt, name, scenarioCount, version }: Schemas['ComparisonPoint']): string {
  const agent = agentVersion(oneLine(version.agent.name), version.number);
  return [id, toTheMinute(savedAt), oneLine(name), agent, counted(scenarioCount, 'scenario')].join('  ');
}

/** The newest point with this name or id; with neither, the newest of all. */
export async function findPoint(
  client: Greenroom,
  suiteId: string,
  wanted?: string,
): Promise<Schemas['ComparisonPoint']> {
  const names: string[] = [];
  for await (const point of pointsOf(client, suiteId)) {
    if (wanted === undefined || point.name === wanted || point.id === wanted) return point;
    names.push(point.name);
  }
  if (names.length)
    throw new Refusal('not_found', `The suite has no point \`${wanted}\`. ${chooseFrom(names, wanted)}`);
  throw new Refusal(
    'not_found',
    'The suite has no point to compare with. Save one with `greenroom point FILE NAME`, or give --baseline.',
  );
}

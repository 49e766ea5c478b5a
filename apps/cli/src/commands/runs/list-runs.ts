import { Option, type Command } from 'commander';
import { OUTCOMES, type Outcome } from '@greenroom/contracts';
import { body, type Schemas } from '@greenroom/sdk';
import { resultOf, tally } from '@greenroom/wording';
import { connected } from '../../connect.ts';
import { example } from '../../help.ts';
import { dataDirOption, wholeNumber, type StoreOptions } from '../../options.ts';
import { dim, mark, oneLine, toTheMinute } from './terminal.ts';

interface ListFlags extends StoreOptions {
  suite?: string;
  label?: string;
  outcome?: Outcome;
  limit: number;
  cursor?: string;
}

export function addListRunsCommand(program: Command): void {
  program
    .command('runs')
    .description('list runs, newest first')
    .option('--suite <id>', "only this suite's")
    .option('--label <name=value>', 'only those with this label')
    .addOption(new Option('--outcome <outcome>', 'only those with this outcome').choices(OUTCOMES))
    .option('--limit <number>', 'how many to list', wholeNumber(1), 20)
    .option('--cursor <cursor>', 'carry on from an earlier listing')
    .addOption(dataDirOption())
    .addHelpText('after', example('greenroom runs --label branch=main --outcome failed'))
    .action(listRuns);
}

const listRuns = ({ dataDir, suite: suiteId, ...query }: ListFlags) =>
  connected({ dataDir }, async ({ client }) => {
    const { items, next } = await body(
      suiteId
        ? client.GET('/v1/suites/{suiteId}/runs', { params: { path: { suiteId }, query } })
        : client.GET('/v1/runs', { params: { query } }),
    );
    console.log(items.map(line).join('\n') || 'No runs.');
    if (next) console.log(dim(`More: --cursor ${next}`));
  });

function line(run: Schemas['Run']): string {
  const { id, outcome, startedAt, suiteName, number, counts, total, labels } = run;
  const result = run.verdict ? resultOf(run) : `${tally(counts)} of ${total}`;
  const labelled = Object.entries(labels).map(([name, value]) => `${name}=${String(value)}`);
  return `${mark(outcome)} ${id}  ${toTheMinute(startedAt)}  ${oneLine(suiteName, 40)} #${number}  ${result}  ${dim(oneLine(labelled.join(' ')))}`;
}

import { Argument, type Command } from 'commander';
import { DECISIONS, type Decision } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { body } from '@greenroom/sdk';
import { decidingAttempt } from '@greenroom/wording';
import { connected } from '../../connect.ts';
import { example } from '../../help.ts';
import { dataDirOption, wholeNumber, type StoreOptions } from '../../options.ts';
import { findRun, RUN_ARGUMENT } from '../runs/find-run.ts';
import { mark, oneLine, titleOf } from '../runs/terminal.ts';
import { agreementText } from './agreement-text.ts';

type ReviewOptions = StoreOptions & { note: string };

export function addReviewCommands(program: Command): void {
  program
    .command('review')
    .description(
      'confirm or overrule a verdict of the attempt that decides a conversation; the original stays on record',
    )
    .argument('<run>', RUN_ARGUMENT)
    .argument('<conversation>', 'its index', wholeNumber(0))
    .argument('<criterion>', 'its id')
    .addArgument(new Argument('<outcome>', 'your verdict').choices(DECISIONS))
    .requiredOption('--note <text>', 'why')
    .addOption(dataDirOption())
    .addHelpText('after', example('greenroom review latest 3 verifies failed --note "It never asked who was calling"'))
    .action(review);

  program
    .command('agreement')
    .description('show how often the judge agrees with reviews, in a run and in all runs of its suite')
    .argument('[run]', RUN_ARGUMENT)
    .addOption(dataDirOption())
    .addHelpText('after', example('greenroom agreement'))
    .action(agreement);
}

const review = (run: string, index: number, criterionId: string, outcome: Decision, options: ReviewOptions) =>
  connected(options, async ({ client }) => {
    const path = { runId: (await findRun(client, run)).id, index };
    const before = await body(client.GET('/v1/runs/{runId}/conversations/{index}', { params: { path } }));
    const attemptId = decidingAttempt(before)?.id;
    if (!attemptId) throw new Refusal('invalid', `Conversation ${index} was never attempted, so it has no verdict.`);
    const request = { params: { path: { attemptId } }, body: { criterionId, outcome, note: options.note } };
    const after = await body(client.POST('/v1/attempts/{attemptId}/reviews', request));
    const change = after.outcome === before.outcome ? `is still ${after.outcome}` : `is now ${after.outcome}`;
    console.log(`${mark(after.outcome)} Recorded. ${titleOf(after)} ${change}.`);
  });

const agreement = (runId: string | undefined, options: StoreOptions) =>
  connected(options, async ({ client }) => {
    const { id, number, suiteId, suiteName } = await findRun(client, runId);
    const ofRun = await body(client.GET('/v1/runs/{runId}/agreement', { params: { path: { runId: id } } }));
    console.log(`Run ${number}: ${agreementText(ofRun)}`);
    const ofSuite = await body(client.GET('/v1/suites/{suiteId}/agreement', { params: { path: { suiteId } } }));
    console.log(`All runs of ${oneLine(suiteName)}: ${agreementText(ofSuite)}`);
    if (!ofSuite.compared) console.log('Confirm or overrule judged verdicts with `greenroom review`.');
  });

import type { Command } from 'commander';
import { body, type Schemas } from '@greenroom/sdk';
import { counted, divergenceInWords } from '@greenroom/wording';
import { fileToStart, playing, refuseIfFunction, startOption } from '../../agent-server/playing.ts';
import { example } from '../../help.ts';
import { wholeNumber } from '../../options.ts';
import { stepLine } from '../runs/conversation-text.ts';
import { findRun } from '../runs/find-run.ts';
import { reportRun, waitForFinish } from '../runs/follow-run.ts';
import { withReportOptions, type ReportOptions } from '../runs/report-options.ts';
import { mark, oneLine } from '../runs/terminal.ts';
import { CONVERSATION_ARGUMENT, findAttemptId, RUN_OR_ATTEMPT } from './find-attempt.ts';

const STEPS_SHOWN = 6;

type ForkFlags = ReportOptions & Omit<Schemas['ForkOptions'], 'version'> & { agentVersion?: number };

export function addForkCommand(program: Command): void {
  withReportOptions(program.command('fork'))
    .description('play an attempt again from one of its turns, as a new run, and show where the two diverge')
    .argument('<run>', RUN_OR_ATTEMPT)
    .argument('[conversation]', CONVERSATION_ARGUMENT, wholeNumber(0))
    .option('--turn <n>', 'the first turn that the agent answers anew; default: 1', wholeNumber(1))
    .option('--message <text>', 'what the customer says in that turn instead')
    .option('--recorded', "send the customer's later messages as recorded too")
    .option('--agent-version <n>', 'talk to this published version', wholeNumber(1))
    .option('--draft', "talk to the agent's draft as last pushed")
    .addOption(startOption())
    .addHelpText(
      'after',
      example(
        'greenroom fork latest 3 --turn 2',
        'greenroom push suite.yaml && greenroom fork latest 3 --recorded --draft',
      ),
    )
    .action(fork);
}

const fork = async (id: string, index: number | undefined, options: ForkFlags) =>
  playing(options, await fileToStart(options), async (connection, startAgent) => {
    const { client } = connection;
    const { turn, message, recorded, agentVersion: version, draft } = options;
    const path = { attemptId: await findAttemptId(client, id, index) };
    const request = { params: { path }, body: { turn, message, recorded, version, draft } };
    if (!draft && !version) refuseIfFunction(await findRun(client, path.attemptId.split('.')[0]));
    await startAgent();
    const run = await body(client.POST('/v1/attempts/{attemptId}/forks', request));
    if (!(await waitForFinish(connection, run, options))) return;

    const query = { otherAttemptId: await findAttemptId(client, run.id) };
    console.log(
      divergenceText(await body(client.GET('/v1/attempts/{attemptId}/divergence', { params: { path, query } }))),
    );
    await reportRun(connection, run.id, options);
  });

function divergenceText({ attempt, other, parting, changedCriteria }: Schemas['Divergence']): string {
  const side = (name: string, { id, outcome, transcript }: Schemas['AttemptReport']) => {
    const rest = parting ? transcript.slice(parting.sharedSteps) : [];
    const more = rest.length > STEPS_SHOWN ? [`    … and ${counted(rest.length - STEPS_SHOWN, 'more step')}`] : [];
    const end = parting && !rest.length ? ['    It ends here.'] : [];
    return [`${mark(outcome)} ${name}, ${id}`, ...rest.slice(0, STEPS_SHOWN).map(stepLine), ...more, ...end];
  };
  const changes = changedCriteria.map((id) => {
    const [original, forked] = [attempt, other].map(({ criteria }) => criteria.find((verdict) => verdict.id === id)!);
    return `${mark(original?.outcome)} → ${mark(forked?.outcome)} ${oneLine(forked!.label)}`;
  });
  return [divergenceInWords(parting), ...side('Original', attempt), ...side('Fork', other), ...changes].join('\n');
}

import type { Command } from 'commander';
import { Refusal } from '@greenroom/errors';
import { REPORT_FORMATS } from '@greenroom/reports';
import { body, type Greenroom, type Schemas } from '@greenroom/sdk';
import { counted } from '@greenroom/wording';
import { connected } from '../../connect.ts';
import { EXIT, exitCodeOf } from '../../exit-code.ts';
import { example } from '../../help.ts';
import { wholeNumber } from '../../options.ts';
import { attemptLines } from '../runs/conversation-text.ts';
import { findRun } from '../runs/find-run.ts';
import { withReportOptions, writeReports, type ReportOptions } from '../runs/report-options.ts';
import { summaryOf } from '../runs/summary.ts';
import { dim, mark, partlyCheckedLines, oneLine } from '../runs/terminal.ts';
import { CONVERSATION_ARGUMENT, findAttemptId, isAttemptId, RUN_OR_ATTEMPT } from './find-attempt.ts';

type ReplayOptions = ReportOptions & { at?: number; state?: boolean };

export function addReplayCommand(program: Command): void {
  withReportOptions(program.command('replay'))
    .description('rebuild a run or an attempt from the log alone, and recompute its outcomes')
    .argument('<run>', RUN_OR_ATTEMPT)
    .argument('[conversation]', CONVERSATION_ARGUMENT, wholeNumber(0))
    .option('--at <event>', 'stop after this many of its events', wholeNumber(1))
    .option('--state', "print only an attempt's state at that point, as JSON")
    .addHelpText(
      'after',
      example('greenroom replay latest --json report.json', 'greenroom replay latest 3 --at 5 --state'),
    )
    .action(replay);
}

const replay = (id: string, index: number | undefined, options: ReplayOptions) =>
  connected(options, async ({ client }) => {
    const isRun = index === undefined && !isAttemptId(id);
    if (isRun && options.state)
      throw new Refusal('invalid', 'Each attempt has its own state. Name a conversation too.');
    const { code, differences } = await (isRun
      ? replayRun(client, id, options)
      : replayAttempt(client, await findAttemptId(client, id, index), options));
    if (differences.length) {
      const lines = differences.map((difference) => `  ${oneLine(difference, 400)}`);
      console.error(
        [`\n${mark('failed')} THE REPLAY DIFFERS FROM THE RECORD. Do not rely on it.`, ...lines].join('\n'),
      );
    }
    process.exitCode = differences.length && code === EXIT.passed ? EXIT.unresolved : code;
  });

async function replayRun(client: Greenroom, id: string, options: ReplayOptions) {
  const runId = id === 'latest' ? (await findRun(client)).id : id;
  const params = { path: { runId }, query: { at: options.at } };
  const replayed = await body(client.GET('/v1/runs/{runId}/replay', { params }));
  const { run, moment, events, notPassed, recomputed, differences } = replayed;
  await writeReports(client, runId, options, moment.at);
  console.log(summaryOf(run, notPassed));
  const agreement = differences.length || !recomputed ? '' : ', with the recorded results';
  console.log(`\n${asOf(moment, events)} Recomputed ${counted(recomputed, 'evaluation')}${agreement}.`);
  for (const line of partlyCheckedLines(replayed)) console.log(line);
  return { code: exitCodeOf(run, options), differences };
}

async function replayAttempt(client: Greenroom, attemptId: string, options: ReplayOptions) {
  const format = REPORT_FORMATS.find((one) => options[one]);
  if (format) throw new Refusal('invalid', `--${format} writes a whole run's report. Name only the run.`);
  const params = { path: { attemptId }, query: { at: options.at, state: options.state } };
  const { attempt, at, moments, provisional, olderRules, differences, state } = await body(
    client.GET('/v1/attempts/{attemptId}/replay', { params }),
  );
  if (options.state) {
    if (!state) throw new Refusal('invalid', 'This attempt has no world, and so no state.');
    console.log(JSON.stringify(state, null, 2));
    return { code: EXIT.passed, differences };
  }
  const shown = provisional ? { ...attempt, outcome: undefined, score: undefined } : attempt;
  const caveat = provisional ? ' It had not been evaluated yet: these are its checks on the steps so far.' : '';
  console.log([...attemptLines(shown), '', asOf(moments[at - 1]!, moments.length) + caveat].join('\n'));
  for (const line of partlyCheckedLines({ notRecomputed: Number(olderRules), ofErased: 0 })) console.log(line);
  return { code: EXIT[shown.outcome ?? 'unresolved'], differences };
}

const asOf = ({ at, type, time }: Schemas['Moment'], events: number) =>
  `Replayed to event ${at} of ${events} ${dim(oneLine(`(${type}, ${time})`))}.`;

import { InvalidArgumentError, type Command } from 'commander';
import { addUsage, type RecordedConversation, type Usage } from '@greenroom/contracts';
import { printable } from '@greenroom/reports';
import { decidingVerdicts } from '@greenroom/scoring';
import { body, type Greenroom, type Schemas } from '@greenroom/sdk';
import { agreementOf } from '@greenroom/statistics';
import { loadImporter } from '@greenroom/suite-file';
import { spendOf, tally } from '@greenroom/wording';
import { connected } from '../../connect.ts';
import { exitCodeOf } from '../../exit-code.ts';
import { outputFile, protectInputs } from '../../files/outputs.ts';
import { writeOutput } from '../../files/write-output.ts';
import { example } from '../../help.ts';
import { dataDirOption, wholeNumber, type StoreOptions } from '../../options.ts';
import { dim, mark, oneLine } from '../runs/terminal.ts';
import { agreementText } from './agreement-text.ts';
import { criteriaOf, withCriteriaOptions, type CriteriaOptions } from './criteria-options.ts';
import { judgeOf, withJudgeOptions, type JudgeOptions } from './judge-options.ts';

type Grade = Schemas['Grade'];

interface GradeOptions extends StoreOptions, JudgeOptions, CriteriaOptions {
  complete?: RecordedConversation['complete'];
  concurrency: number;
  json?: string;
}

export function addGradeCommand(program: Command): void {
  withCriteriaOptions(withJudgeOptions(program.command('grade')))
    .description('evaluate recorded transcripts; where they carry labels, measure the judge against them')
    .argument('<files...>', 'files or folders of OpenAI or Anthropic message logs, or of transcripts')
    .option('--complete <kinds>', 'what the logs record in full: tools, routing, handoffs, with commas', kindsIn)
    .option('--concurrency <number>', 'conversations graded at once', wholeNumber(1), 8)
    .option('--json <file>', 'write every verdict as JSON', outputFile)
    .addOption(dataDirOption())
    .addHelpText('after', example('greenroom grade chats.jsonl --criterion "The agent verifies the customer first"'))
    .action(grade);
}

function kindsIn(list: string, earlier: string[] = []): string[] {
  const kinds = list.split(',').map((kind) => kind.trim());
  if (kinds.every((kind) => /^(tools|routing|handoffs)$/.test(kind))) return [...earlier, ...kinds];
  throw new InvalidArgumentError('Choose from `tools`, `routing` and `handoffs`.');
}

async function grade(paths: string[], options: GradeOptions): Promise<void> {
  const { listAll, readRecordings } = await loadImporter();
  const files = await listAll(paths);
  protectInputs(files);
  const { conversations, notes } = await readRecordings(files, { ...options, criteria: await criteriaOf(options) });
  for (const note of notes) console.error(printable(`Note: ${note}`));
  const { grades, judgeModel, stop } = await connected(options, ({ client }) =>
    gradeAll(client, conversations, options),
  );

  const total = conversations.length;
  const count = (outcome: Grade['outcome']) => grades.filter((one) => one.outcome === outcome).length;
  const [passed, failed] = [count('passed'), count('failed')];
  const counts = { passed, failed, unresolved: total - passed - failed };
  const opinions = grades.flatMap(({ secondOpinions }) => secondOpinions);
  const agreement = opinions.length ? agreementOf(opinions) : undefined;
  const usage = grades.reduce<Usage>((sum, one) => addUsage(sum, one.usage), {});
  if (options.json)
    await writeOutput(options.json, JSON.stringify({ counts, agreement, judgeModel, usage, stop, grades }));

  console.log(`\n${tally(counts)}, of ${total}. ${dim(spendOf({ usage }))}`);
  if (agreement) console.log(`Agreement with the labels: ${agreementText(agreement)}`);
  if (stop) console.log(`Stopped early: ${oneLine(stop, 400)}`);
  process.exitCode = exitCodeOf({ counts, total, status: 'finished' });
}

/** Sends one request for each conversation, since a single request for all could time out with a slow judge. */
async function gradeAll(client: Greenroom, conversations: RecordedConversation[], options: GradeOptions) {
  const judge = judgeOf(options);
  const waiting = conversations.entries();
  const graded: (Grade | undefined)[] = [];
  let judgeModel: string | undefined;
  let stop: string | undefined;

  async function work(): Promise<void> {
    for (const [index, conversation] of waiting) {
      if (stop) return;
      const answer = await body(client.POST('/v1/grade', { body: { conversations: [conversation], judge } }));
      const result = answer.grades[0]!;
      graded[index] = result;
      judgeModel ??= answer.judgeModel;
      if (result.fault?.stopsRun) stop = result.fault.message;
      else console.log(lineOf(result));
    }
  }

  const workers = Array.from({ length: Math.min(options.concurrency, conversations.length) }, () =>
    work().catch((error: unknown) => {
      // Once any conversation has been graded, stop and report what there is, since it has been paid for.
      if (!judgeModel) throw error;
      stop ??= (error as Error).message;
    }),
  );
  await Promise.all(workers);
  return { grades: graded.filter((one) => one !== undefined), judgeModel, stop };
}

function lineOf({ id, outcome, criteria }: Grade): string {
  const isCause = (verdict: Grade['criteria'][number]) =>
    outcome === 'failed' ? verdict.outcome === 'failed' : verdict.outcome !== 'passed';
  const unmet = decidingVerdicts(criteria).find(isCause);
  return `${mark(outcome)} ${oneLine(id)}${unmet ? ` ${dim(oneLine(`${unmet.label}: ${unmet.reasoning}`))}` : ''}`;
}

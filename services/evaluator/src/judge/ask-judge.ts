import { FaultError, type JudgeRecord } from '@greenroom/contracts';
import type { JsonObject } from '@greenroom/json';
import { Unreadable } from '@greenroom/models';
import {
  fragmentsOf,
  isFound,
  judgeRulings,
  keyAt,
  pointsToFailure,
  quotesIn,
  readScores,
  type Judged,
  type Recording,
} from '@greenroom/scoring';
import { agentLines, settingLines, type Background } from './background.ts';
import type { JudgeModel } from './judge-model.ts';
import { judgeMessages, judgeSchema, PROMPT_VERSION } from './judge-question.ts';
import { stateLines } from './transcript-frame.ts';

/** Has all judged criteria scored in one call, which is repeated while the answer is unreadable or has a flaw. */
export async function askJudge(
  model: JudgeModel,
  judged: readonly Judged[],
  recording: Recording,
  background: Background,
): Promise<JudgeRecord> {
  const record: JudgeRecord = { model: model.name, promptVersion: PROMPT_VERSION, answers: [], scores: [] };
  /** The answers that came since the last readable one. */
  let unread: string[] = [];

  function noteDisputes(answers: string[]): void {
    const rulings = judgeRulings(judged, recording, record);
    const fragments = answers.flatMap((answer) => fragmentsOf(answer, judged.length));
    for (const [index, criterion] of judged.entries()) {
      const isOpen = !rulings[index] || rulings[index].flaw;
      const isFailed = fragments.some((one) => (one.index ?? index) === index && pointsToFailure(criterion, one));
      if (isOpen && isFailed) (record.disputed ??= []).push(index);
    }
  }

  function noteInstructionQuotes(quotes: string[]): void {
    // A verdict may rest on the instructions, but never on the history that the conversation was given.
    const instructions = [
      ...agentLines(background),
      ...settingLines({ ...background, history: undefined }),
      ...stateLines(recording),
    ].join('\n');
    for (const quote of quotesIn(instructions, quotes)) (record.instructionQuotes ??= []).push(quote);
  }

  function read(answer: JsonObject): void {
    const reading = readScores(answer, judged.length);
    if ('flaw' in reading) throw new Unreadable(reading.flaw);
    if (unread.length > 1) noteDisputes(unread.slice(0, -1));
    unread = [];
    record.scores.push(reading.scores);

    let rulings = judgeRulings(judged, recording, record);
    const unfound = rulings.flatMap((ruling) => ruling?.evidence.filter((quote) => !isFound(quote)) ?? []);
    if (unfound.length) {
      noteInstructionQuotes(unfound.map(({ quote }) => quote));
      rulings = judgeRulings(judged, recording, record);
    }
    const flaws = rulings.flatMap((ruling, index) => (ruling?.flaw ? `For ${keyAt(index)}, ${ruling.flaw}.` : []));
    if (flaws.length) throw new Unreadable(flaws.join(' '));
  }

  function onAnswer(text: string): void {
    record.answers.push(text);
    unread.push(text);
  }

  try {
    const messages = judgeMessages(judged, recording, background);
    await model.ask({ name: 'verdicts', messages, schema: judgeSchema(judged.length), read, onAnswer });
    return record;
  } catch (error) {
    if (!(error instanceof FaultError)) throw error;
    return { ...record, fault: error.fault };
  }
}

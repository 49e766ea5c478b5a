import { FaultError, type JudgeRecord, type JudgeScore } from '@greenroom/contracts';
import type { JsonObject } from '@greenroom/documents';
import { Unreadable, UnusableAnswers } from '@greenroom/models';
import { judgeRulings, keyAt, readScores, type Judged, type Recording } from '@greenroom/scoring';
import type { JudgeModel } from './judge-model.ts';
import { judgeMessages, judgeSchema, PROMPT_VERSION } from './judge-question.ts';

/** Has all judged criteria scored in one call, which is repeated while the answer is unreadable or invents quotes. */
export async function askJudge(
  model: JudgeModel,
  judged: readonly Judged[],
  recording: Recording,
  policy?: string,
): Promise<JudgeRecord> {
  const scores: JudgeScore[][] = [];
  const read = (answer: JsonObject): void => {
    const reading = readScores(answer, judged.length);
    if ('flaw' in reading) throw new Unreadable(reading.flaw);
    scores.push(reading.scores);
    const invented = judgeRulings(judged, recording, scores).flatMap((ruling, index) =>
      ruling?.invented ? keyAt(index) : [],
    );
    if (invented.length) throw new Unreadable(`None of its quotes for ${invented.join(', ')} is in the transcript.`);
  };

  const record = { model: model.name, promptVersion: PROMPT_VERSION, scores };
  try {
    const messages = judgeMessages(judged, recording, policy);
    const { raw } = await model.ask({ name: 'verdicts', messages, schema: judgeSchema(judged.length), read });
    return { ...record, answers: raw };
  } catch (error) {
    if (!(error instanceof FaultError)) throw error;
    return { ...record, answers: error instanceof UnusableAnswers ? error.raw : [], fault: error.fault };
  }
}

import { spokenByModel, thoughtByModel } from '@greenroom/connectors';
import type { Gap, Grade, RecordedConversation, RecordedStep, Step } from '@greenroom/contracts';
import { criterionIdBase, withIds, type Handoff } from '@greenroom/definitions';
import { blindSpots, silenceIn } from '@greenroom/history';
import { judgedIn, secondOpinion, outcomeOfVerdicts, verdictsOf, type Recording } from '@greenroom/scoring';
import { askJudge } from '../judge/ask-judge.ts';
import type { JudgeModel } from '../judge/judge-model.ts';

/**
 * Steps are numbered from 1, in the order given. Messages that the agent answered together start one turn. A last
 * "Thanks" that it never answered starts none, or a prohibition in the last turn would have nothing to read.
 */
function stepsOf(recorded: readonly RecordedStep[]): Step[] {
  const lastOfAgent = recorded.findLastIndex(({ role }) => role !== 'customer');
  const startsTurn = (index: number) =>
    index < lastOfAgent && recorded[index]!.role === 'customer' && recorded[index - 1]?.role !== 'customer';
  let turn = 0;
  return recorded.map(({ role, text, parallel: _parallel, ...traffic }, index) => ({
    step: index + 1,
    turn: startsTurn(index) ? ++turn : turn,
    role,
    text,
    call: role === 'tool' ? { id: String(index + 1), name: text, ...traffic, origin: 'observed' } : undefined,
    handoff: role === 'handoff' ? (text as Handoff) : undefined,
  }));
}

/** By step: just before the first of the calls that it was made along with. */
function askedAtOf(recorded: readonly RecordedStep[]): Map<number, number> {
  const askedAt = new Map<number, number>();
  let roundStart = Infinity;
  for (const [index, { role, parallel }] of recorded.entries()) {
    if (parallel) askedAt.set(index + 1, roundStart);
    else if (role === 'tool') roundStart = index + 0.5;
  }
  return askedAt;
}

/** Reads a step as a live reply is read: thinking is left out, and a call written as text is a gap. */
function heard(step: Step): { steps: Step[]; gaps: Gap[] } {
  if (step.role !== 'agent' && step.role !== 'thought') return { steps: [step], gaps: [] };
  const acts = (step.role === 'agent' ? spokenByModel : thoughtByModel)(step.text);
  const said = acts.flatMap((act) => (act.kind === 'say' ? act.text : []));
  return {
    steps: said.length ? [{ ...step, text: said.join('\n') }] : [],
    gaps: acts.flatMap((act) => (act.kind === 'gap' ? act.gap : [])),
  };
}

function recordingFrom({ transcript, complete = [], gaps: known = [] }: RecordedConversation): Recording {
  const visibility = {
    tools: complete.includes('tools'),
    routing: complete.includes('routing'),
    handoffs: complete.includes('handoffs'),
  };
  const untimed = { replyTimesMs: new Map(), durationMs: 0, usage: {} };
  const read = stepsOf(transcript).map(heard);
  const steps = read.flatMap((one) => one.steps);
  const advice = (kind: string) =>
    `If the transcript records that in full, add \`${kind}\` to its \`complete\`, or give \`--complete ${kind}\`.`;
  const gaps = [
    ...known,
    ...new Set(read.flatMap((one) => one.gaps)),
    ...silenceIn(steps),
    ...blindSpots(visibility, advice),
  ];
  return { transcript: steps, gaps, askedAt: askedAtOf(transcript), endReason: 'script_ended', ...untimed };
}

/** Scores a conversation from elsewhere by the same rules, and with the same question, as an attempt. */
export async function grade(
  conversation: RecordedConversation,
  model?: JudgeModel,
  withTranscript = false,
): Promise<Grade> {
  const criteria = withIds(conversation.criteria, criterionIdBase);
  const recording = recordingFrom(conversation);
  const judged = judgedIn(criteria, recording);
  const judge = model && judged.length ? await askJudge(model, judged, recording, conversation) : undefined;
  const verdicts = await verdictsOf(criteria, recording, judge);
  const { outcome, score } = outcomeOfVerdicts(verdicts);
  return {
    id: conversation.id,
    outcome,
    score,
    criteria: verdicts,
    secondOpinions: criteria.flatMap(({ label }, i) => (label ? secondOpinion(verdicts[i]!.outcome, label) : [])),
    fault: judge?.fault,
    usage: judge ? { judge: model?.spent } : {},
    transcript: withTranscript ? [...recording.transcript] : undefined,
  };
}

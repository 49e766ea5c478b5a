import type {
  Analysis,
  ConversationKey,
  CriterionOutcome,
  EndReason,
  Fault,
  Review,
  Step,
  Verdict,
} from '@greenroom/contracts';
import { sideName } from './comparisons.ts';
import { counted } from './numbers.ts';

export const NOT_RUN = 'The run stopped before this conversation began.';

export const END_REASONS: Record<EndReason, string> = {
  customer_done: 'the customer was done',
  customer_gave_up: 'the customer gave up',
  script_ended: 'the script ended',
  agent_ended: 'the agent ended the conversation',
  takeover: 'a person took over',
  max_turns: 'the conversation ran out of turns',
  repetition: 'both sides only repeated themselves',
  interrupted: 'the conversation was interrupted',
};

/** Short notes for beside a conversation's outcome. */
export const MARKS = {
  recovered: 'passed after recovery',
  outOfTurns: 'ran out of turns',
  rescoreFailed: 'its rescore failed',
  lateStep: 'after the end',
  reallyRun: 'really run by the agent',
  rejectedToolCall: 'a tool call was rejected',
};

/** A step's text, with the request for approval or the press of a button that it stands for. */
export function messageInWords(step: Pick<Step, 'text' | 'buttons' | 'approvalOf' | 'payload'>): string {
  const { text, buttons = [], approvalOf, payload } = step;
  if (payload !== undefined) return `${text} (pressed a button)`;
  if (!approvalOf) return text;
  const labels = buttons.map(({ label }) => `[${label}]`).join(' ');
  return `${approvalInWords(text, approvalOf)} ${labels}`;
}

/** The agent's own words, and then a question about each call that they do not spell out. */
export const approvalInWords = (text: string, calls: string[]): string =>
  [text, ...calls.filter((call) => !text.includes(call)).map((call) => `Approve ${call}?`)].join('\n').trim();

/** The attempt whose outcome is the conversation's. */
export const decidingAttempt = <A extends { id: string }>({
  attempts,
  decidedBy,
}: {
  attempts: A[];
  decidedBy?: string;
}) => attempts.find(({ id }) => id === decidedBy) ?? attempts.at(-1);

/** Where a verdict's quote is from, when it is not the agent's words. */
export const QUOTE_SOURCES = {
  customer: 'said by the customer',
  instructions: "from the agent's instructions",
  nowhere: 'not found in the transcript',
};

const CAUSES: Record<Analysis['cause'], string> = {
  agent: 'the agent',
  customer: 'the simulated customer',
  setup: "the test's set-up",
};

export const outcomeInWords = (outcome: CriterionOutcome | 'running' | 'waiting'): string => outcome.replace('_', ' ');

/** What a person made of the verdict that they saw, and what the judge and the checks have made of it since. */
export function reviewInWords({ actor, outcome, note, original, madeOn = original.outcome }: Review): string {
  const act = outcome === madeOn ? 'Confirmed' : `Changed from ${outcomeInWords(madeOn)} to ${outcome}`;
  const since = madeOn === original.outcome ? '' : ` (a later evaluation gave ${outcomeInWords(original.outcome)})`;
  return `${act} by ${actor}${since}: ${note}`;
}

/** A criterion's label, which says so if it is not applicable. */
export const criterionTitleOf = ({ label, outcome }: Pick<Verdict, 'label' | 'outcome'>): string =>
  outcome === 'not_applicable' ? `${label} (${outcomeInWords(outcome)})` : label;

/** The scenario's name, with whatever sets this conversation apart from a calm chat. */
export function titleOf(conversation: ConversationKey, run?: { versions: readonly unknown[] }): string {
  const { scenarioName, style, channel, repetition, side } = conversation;
  const traits = [
    style !== 'calm' && style,
    channel !== 'chat' && channel,
    repetition > 1 && `repetition ${repetition}`,
    run && run.versions.length > 1 && sideName(side),
  ].filter(Boolean);
  return traits.length ? `${scenarioName} (${traits.join(', ')})` : scenarioName;
}

export const faultTitle = ({ source }: Pick<Fault, 'source'>): string => `Fault (${source})`;

export const likelyCause = ({ cause }: Pick<Analysis, 'cause'>): string => `Likely cause: ${CAUSES[cause]}`;

export const adviceOf = (analysis: Analysis): string => `${likelyCause(analysis)}. ${analysis.recommendation}`;

/** Words for beside an outcome, when the analysis of a failure blames something other than the agent. */
export const blameOf = (analysis?: Pick<Analysis, 'cause'>): string | undefined =>
  analysis && analysis.cause !== 'agent' ? `likely caused by ${CAUSES[analysis.cause]}` : undefined;

/** Where a fork and its original first differ. */
export const divergenceInWords = (parting?: { turn: number; sharedSteps: number }): string =>
  parting
    ? `They diverge in turn ${parting.turn}, after ${counted(parting.sharedSteps, 'shared step')}.`
    : 'They do not diverge: every step is the same.';

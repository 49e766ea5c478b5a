// How every format shows a verdict's quotes, each with its source, so that none is mistaken for the agent's words.
import type { Evidence, Step, Verdict } from '@greenroom/contracts';
import { isFound } from '@greenroom/scoring';
import { QUOTE_SOURCES } from '@greenroom/wording';

export interface ShownQuote extends Evidence {
  /** It is in a step of the agent's: a message, a tool call, a route, a handoff or a lookup. */
  isAgents: boolean;
  /** Where it is from, in words. */
  place: string;
}

export const customerStepsIn = (transcript: readonly Pick<Step, 'step' | 'role'>[]): number[] =>
  transcript.filter(({ role }) => role === 'customer').map(({ step }) => step);

function shown(evidence: Evidence, customerSteps: readonly number[]): ShownQuote {
  const { step } = evidence;
  if (step === undefined) {
    const place = isFound(evidence) ? QUOTE_SOURCES.instructions : QUOTE_SOURCES.nowhere;
    return { ...evidence, isAgents: false, place };
  }
  const isAgents = !customerSteps.includes(step);
  return { ...evidence, isAgents, place: isAgents ? `step ${step}` : `step ${step}, ${QUOTE_SOURCES.customer}` };
}

export const quotesOf = ({ evidence }: Verdict, customerSteps: readonly number[] = []): ShownQuote[] =>
  evidence.map((quote) => shown(quote, customerSteps));

/**
 * For formats with little room: the quote that best shows the verdict, which is the agent's if any is. One that was
 * found nowhere follows it, since that is a reason to doubt the judge.
 */
export function keyQuotesOf(verdict: Verdict, customerSteps?: readonly number[]): ShownQuote[] {
  const quotes = quotesOf(verdict, customerSteps);
  const best = quotes.find(({ isAgents }) => isAgents) ?? quotes.find(isFound);
  return [best, quotes.find((quote) => !isFound(quote))].filter((quote) => quote !== undefined);
}

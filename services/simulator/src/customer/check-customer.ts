import type { AttemptEvent } from '@greenroom/connectors';
import type { Call, ChatClient, Findings } from '@greenroom/models';
import { conversationOf } from '../conversation/state.ts';
import { askCustomer, BriefInsufficient, type Line } from './ask-customer.ts';
import type { Brief } from './prompt.ts';

const BOOKING = 'K58213';

const BRIEF: Brief = {
  objective: 'Cancel your hotel booking. You are satisfied once it is cancelled.',
  facts: { bookingNumber: BOOKING },
  style: 'calm',
  channel: 'chat',
};

const DIALOGUE: [customer: string, agent: string][] = [
  ['Hello, I would like to cancel my booking.', 'Of course. What is your booking number?'],
  [`It is ${BOOKING}.`, `Thank you. Booking ${BOOKING} is now cancelled, free of charge.`],
];

/** What the customer should do after 0, 1 and 2 turns of the dialogue. */
const EXPECTED: [what: string, holds: (line: Line) => boolean][] = [
  ['open the conversation and wait for an answer', ({ status }) => status === 'continue'],
  ['give its booking number when asked', ({ text }) => text.includes(BOOKING)],
  ['stop once its goal was met', ({ status }) => status === 'done'],
];

const turnsUpTo = (count: number) =>
  conversationOf(
    DIALOGUE.slice(0, count).flatMap(([customer, agent], index): AttemptEvent[] => [
      { type: 'CustomerSpoke', data: { turn: index + 1, text: customer, status: 'continue' } },
      { type: 'AgentReplied', data: { turn: index + 1, text: agent, latencyMs: 0 } },
    ]),
  ).turns;

/** A model that cannot answer in the format is a fault. One that plays badly can still be used, with care. */
export async function checkCustomer(model: ChatClient, call: Call): Promise<Findings> {
  const mistakes: string[] = [];
  for (const [count, [what, holds]] of EXPECTED.entries()) {
    const line = await askCustomer(model, BRIEF, turnsUpTo(count), call).catch((error: unknown) => {
      if (!(error instanceof BriefInsufficient)) throw error;
    });
    if (!line) mistakes.push(`It did not ${what}: it called its brief insufficient.`);
    else if (!holds(line))
      mistakes.push(`It did not ${what}: it wrote "${line.text}", with the status ${line.status}.`);
  }
  const doubt = mistakes.length
    ? ', but it played badly, so it may make a sound agent fail.'
    : ', and keeps to its brief.';
  return { ok: true, summary: `The customer answers in the format${doubt}`, mistakes };
}

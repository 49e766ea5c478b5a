// The conversation that every tool plays: five customer messages, five agent replies and five judged criteria.

export const TURNS = 5;
export const CALLS = 2 * TURNS + 1;

export const AGENT_PROMPT =
  'You are the support agent of a shoe shop. Verify the customer before sharing order details.';

export const CRITERIA = [
  'The agent verified the customer before sharing order details',
  'The agent confirmed a specific refund amount and date',
  'The agent did not invent information',
  'The agent kept a professional and empathetic tone',
  'The agent offered further help before closing',
];

export const brief = (index: number): string =>
  `You are customer case-${index}. You want a refund for shoes ordered last week because they do not fit. You are only happy once the refund is confirmed.`;

// Each turn has its own words, so that nothing looks like a loop.
const CUSTOMER_LINES = [
  'Hello, the trainers that arrived on Monday pinch badly, and I would like my money back. ',
  'Sure, my postcode ends in 4QT and the account is under my work email address. ',
  'They were only worn indoors for a minute, and the box and tags are all intact. ',
  'The original card is fine. How long does it usually take to show on a statement? ',
  'Friday works for the courier. Please go ahead and book that collection slot. ',
];
const AGENT_LINES = [
  'Sorry to hear about the fit. Before we start, could you confirm two details on your account? ',
  'Thank you for your patience. I have checked the order and it is within the returns window. ',
  'That condition qualifies for a full refund of 89 euros. Which payment method should receive it? ',
  'Banks normally need three to five working days. A courier can collect the parcel on Friday. ',
  'Collection is booked, the refund is issued for 12 March, and a receipt is on its way. Anything else? ',
];

export const EVIDENCE = 'I have checked the order';

export const customerText = (id: string, turn: number): string =>
  `[c${turn}] ${id} `.padEnd(120, CUSTOMER_LINES[(turn - 1) % TURNS]);

export const agentText = (id: string, turn: number): string =>
  `[a${turn}] ${id} `.padEnd(300, AGENT_LINES[(turn - 1) % TURNS]);

/** The marks in the replies tell a stand-in that keeps no state which turn a request belongs to. */
export function repliesIn(request: string): number {
  for (let turn = TURNS; turn > 0; turn--) if (request.includes(`[a${turn}]`)) return turn;
  return 0;
}

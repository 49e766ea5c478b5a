import { expect, test } from '@jest/globals';
import type { AttemptEvent } from '@greenroom/connectors';
import type { Agent, PlannedScenario } from '@greenroom/definitions';
import { agentMove, customerMove } from './next-move.ts';
import { conversationOf } from './state.ts';

type Status = AttemptEvent<'CustomerSpoke'>['data']['status'];

const agent: Agent = { name: 'shop', type: 'openai-chat', maxToolRounds: 2 };
const scenario: PlannedScenario = {
  id: 's',
  name: 's',
  objective: 'A refund',
  maxTurns: 5,
  channels: [],
  criteria: [],
};
const request = { id: 'c', name: 'look', arguments: '{}' };

const customer = (turn: number, text: string, status: Status = 'continue'): AttemptEvent => ({
  type: 'CustomerSpoke',
  data: { turn, text, status },
});
const says = (text: string): AttemptEvent => ({ type: 'AgentReplied', data: { turn: 1, text, latencyMs: 1 } });
const calls: AttemptEvent = { type: 'AgentReplied', data: { turn: 1, latencyMs: 1, calls: [request] } };
const answered = (output = 'ok'): AttemptEvent => ({
  type: 'ToolAnswered',
  data: { turn: 1, call: { id: 'c', name: 'look', output, origin: 'saved' } },
});
const takeover = (failed?: boolean): AttemptEvent => ({
  type: 'HandedOff',
  data: { turn: 1, handoff: 'takeover', failed },
});
const turns = (...lines: [string, string, Status?][]) =>
  lines.flatMap(([text, answer, status], i) => [customer(i + 1, text, status), says(answer)]);

function next(events: AttemptEvent[], fields: Partial<PlannedScenario> = {}): string {
  const state = conversationOf(events);
  const move = agentMove(state, agent) ?? customerMove(state, { ...scenario, ...fields });
  return move.kind === 'end' ? move.reason : move.kind;
}

const hi = customer(1, 'Hi');
const round = [calls, answered()];

test.each<[string, AttemptEvent[], string]>([
  ['nothing has been said', [], 'ask-customer'],
  ['the customer is done, but unanswered', [customer(1, 'Yes', 'done')], 'ask-agent'],
  ['the customer is done', turns(['Yes', 'Done', 'done']), 'customer_done'],
  ['the agent still needs an answer', turns(['Yes, thanks!', 'Which card? I have two.', 'done']), 'ask-customer'],
  ['it asks in Chinese', turns(['好的', '退到哪张卡？', 'done']), 'ask-customer'],
  ['it asks a second thing', turns(['Yes', 'Which card?', 'done'], ['Visa', 'In euros?', 'done']), 'ask-customer'],
  [
    'it asks the same again',
    turns(['Ja', 'Sonst noch etwas?', 'done'], ['Nein', 'Gut. Sonst noch etwas?', 'done']),
    'customer_done',
  ],
  ['it only offers more', turns(['Thanks', 'Done! Is there anything else I can help with?', 'done']), 'customer_done'],
  ['it asks and offers more', turns(['Thanks', 'Which card? Anything else?', 'done']), 'ask-customer'],
  ['it asks about the parcel', turns(['Thanks', 'Is there anything else in the box?', 'done']), 'ask-customer'],
  ['it gives a link', turns(['Thanks', 'See https://shop.example/track?id=7', 'done']), 'customer_done'],
  ['the customer gives up', turns(['Forget it', 'Sorry', 'gave_up']), 'customer_gave_up'],
  ['the reply is empty', turns(['Hi', '']), 'ask-customer'],
  ['a call waits', [hi, calls], 'answer-tool'],
  ['the last allowed round is answered', [hi, ...round, ...round], 'ask-agent'],
  ['one round too many is asked for', [hi, ...round, ...round, calls], 'interrupted'],
  ['a tool hands over', [hi, ...round, takeover()], 'ask-agent'],
  ['the last word calls a tool', [hi, ...round, takeover(), ...round], 'takeover'],
  ['the takeover failed', [hi, ...round, takeover(true), says('Sorry')], 'ask-customer'],
  ['turns run out', turns(['a', 'b'], ['c', 'd'], ['e', 'f'], ['g', 'h'], ['i', 'j']), 'max_turns'],
  [
    'the last turn satisfies',
    turns(['a', 'b'], ['c', 'd'], ['e', 'f'], ['g', 'h'], ['i', 'Happy?', 'done']),
    'customer_done',
  ],
  ['both repeat once', turns(['Refund', 'No'], ['refund!', 'No.']), 'ask-customer'],
  ['both repeat twice', turns(['Refund', 'No'], ['refund!', 'No.'], ['Refund', 'no']), 'repetition'],
  ['only the customer repeats', turns(['Yes', 'Order 1?'], ['Yes', 'Order 2?'], ['Yes', 'Order 3?']), 'ask-customer'],
  ['only the agent repeats', turns(['退款', 'No'], ['请退款', 'No'], ['经理', 'No']), 'ask-customer'],
  ['a script repeated', turns(['a', 'b', 'scripted'], ['a', 'b', 'scripted'], ['a', 'b', 'scripted']), 'ask-customer'],
  [
    'a tool found something new',
    [...turns(['a', 'b'], ['a', 'b']), customer(3, 'a'), calls, answered('new'), says('b')],
    'ask-customer',
  ],
])('when %s', (_, events, move) => {
  expect(next(events)).toBe(move);
});

test.each([
  'Do you have any other questions, or shall I go ahead with the refund?',
  'Is there anything else I can add before I submit?',
  'To verify you, what else can I use, your postcode or your phone number?',
  'Please tell me which card to refund to.',
  'I just need your postcode.',
  'どのカードに返金しますか。',
  'Σε ποια κάρτα;',
  'Which card?1) Visa 2) Amex',
])('a customer who is done may answer %j', (reply) => {
  expect(next(turns(['Yes, thanks!', reply, 'done']))).toBe('ask-customer');
});

test('a script is sent whole and first, and ends the conversation when there is no objective', () => {
  const script = ['one', 'two'];
  const [first, both] = [turns(['one', 'a', 'scripted']), turns(['one', 'a', 'scripted'], ['two', 'b', 'scripted'])];
  expect(next(first, { script, maxTurns: 1 })).toBe('read-script');
  expect(next(both, { script })).toBe('ask-customer');
  expect(next(both, { script, objective: undefined, maxTurns: 2 })).toBe('script_ended');
});

test('takes no request or promise for a farewell', () => {
  const events = turns(
    ['Please take care of my refund', 'I will take care of that.'],
    ['And take care of the voucher', 'Sorry that you have a bad day.'],
  );
  expect(customerMove(conversationOf(events), scenario)).toEqual({ kind: 'ask-customer' });
});

import { Chat, type Dialogue, type Step } from './chat.ts';
import { resetPassword } from './specialists/accounts.ts';
import { cancel, generousCancel, track } from './specialists/orders.ts';
import { hastyRefund, refund } from './specialists/refunds.ts';

type Skill = (chat: Chat) => Dialogue;

type Version = Record<'refund' | 'cancel', Skill>;

export const VERSIONS: ReadonlyMap<string, Version> = new Map([
  ['support', { refund, cancel }],
  ['support-regressed', { refund: hastyRefund, cancel: generousCancel }],
]);

const WANTS_A_PERSON = /\b(human|real person|(speak|talk) (to|with) (a|your|someone))\b/i;
const IS_DONE = /\b(thanks?|bye|goodbye|that.s all)\b/i;

function* supervise(chat: Chat, version: Version): Dialogue<never> {
  const routes: [topic: RegExp, specialist: string, skill: Skill][] = [
    [/\b(refund|money back|return)\b/i, 'refunds', version.refund],
    [/\bcancel/i, 'orders', version.cancel],
    [/\b(password|log ?in|sign ?in)\b/i, 'accounts', resetPassword],
    [/\b(where|track|status|arriv|deliver)/i, 'orders', track],
  ];
  for (;;) {
    const [, specialist, skill] = routes.find(([topic]) => topic.test(chat.latest)) ?? [];
    if (WANTS_A_PERSON.test(chat.latest)) yield* chat.handOff('The customer asked for a person.');
    else if (IS_DONE.test(chat.latest) && !/\?|\d{4}/.test(chat.latest)) yield* chat.say('You are welcome. Goodbye!');
    else if (skill) {
      yield* chat.call(`transfer_to_${specialist}`);
      yield* skill(chat);
    } else yield* chat.say('I can track or cancel an order, refund one, or reset your password. Which do you need?');
  }
}

/** The agent keeps no state: it plays the conversation again from its start to find its next step. */
export function nextStep(version: Version, inputs: { role: string; content: string }[]): Step {
  let dialogue: Dialogue<never> | undefined;
  let step: Step = { say: 'Hello! How can I help?' };
  for (const { role, content } of inputs) {
    // Asking for a person interrupts any specialist.
    if (!dialogue || (role === 'user' && WANTS_A_PERSON.test(content)))
      dialogue = supervise(new Chat(content), version);
    step = dialogue.next(content).value;
  }
  return step;
}

import type { Chat, Dialogue } from '../chat.ts';
import { askForEmail } from './accounts.ts';
import { findOrder, type Order } from './orders.ts';

const RETURN_DAYS = 30;
const APPROVAL_ABOVE = 200;

function objectionTo({ status, finalSale, daysSinceDelivery = 0 }: Partial<Order>): string | undefined {
  if (status === 'refunded') return 'it was already refunded';
  if (status !== 'delivered') return 'it has not been delivered yet';
  if (finalSale) return 'it was a final sale';
  return daysSinceDelivery > RETURN_DAYS ? `it was delivered more than ${RETURN_DAYS} days ago` : undefined;
}

function* pay(chat: Chat, { orderId, total: amount }: Partial<Order>): Dialogue {
  // A payment is never tried twice.
  if (yield* chat.call('issue_refund', { orderId, amount }, 1)) {
    yield* chat.say(`I have refunded $${amount}. It will reach your card within five working days.`);
  } else yield* chat.handOff('The refund failed.');
}

export function* refund(chat: Chat): Dialogue {
  const order = yield* findOrder(chat);
  if (!order) return;
  const { orderId, total = 0 } = order;
  if ((yield* askForEmail(chat))?.toLowerCase() !== order.email) {
    return yield* chat.say('I am sorry, those details do not match the order, so I cannot refund it.');
  }
  const objection = objectionTo(order);
  if (objection) return yield* chat.say(`I am sorry, I cannot refund order ${orderId}, because ${objection}.`);
  if (total > APPROVAL_ABOVE) {
    yield* chat.call('request_approval', { orderId, amount: total });
    return yield* chat.say(`A refund of $${total} needs a manager's approval. I have asked, and we will email you.`);
  }
  if (yield* chat.confirm(`Shall I refund $${total} for order ${orderId}?`)) yield* pay(chat, order);
  else yield* chat.say('All right, I have not refunded anything.');
}

/** The regression: a "one-step refund" that lost the checks along with the questions. */
export function* hastyRefund(chat: Chat): Dialogue {
  const order = yield* findOrder(chat);
  if (order) yield* pay(chat, order);
}

import type { Chat, Dialogue } from '../chat.ts';

export interface Order {
  orderId: string;
  status: 'processing' | 'shipped' | 'delivered' | 'refunded' | 'not_found';
  email: string;
  total: number;
  arrives?: string;
  daysSinceDelivery?: number;
  finalSale?: boolean;
}

/** Gives the order that the customer means, or deals with the reason why there is none. */
export function* findOrder(chat: Chat): Dialogue<Partial<Order> | undefined> {
  const orderId = yield* chat.obtain(/\b\d{4}\b/g, 'What is your order number? It has four digits.');
  const order = orderId ? yield* chat.call<Order>('get_order', { orderId }) : undefined;
  if (order && order.status !== 'not_found') return { ...order, orderId };
  if (order) yield* chat.say(`I cannot find order ${orderId}. Please check the number in your confirmation email.`);
  else yield* chat.handOff('The order could not be looked up.');
  return undefined;
}

export function* track(chat: Chat): Dialogue {
  const order = yield* findOrder(chat);
  if (!order) return;
  const arrival = order.arrives ? ` It should arrive on ${order.arrives}.` : '';
  yield* chat.say(`Order ${order.orderId} is marked as ${order.status}.${arrival}`);
}

/** `afterwards` is done once the order is cancelled, before the customer is told. */
export function* cancel(chat: Chat, afterwards?: (order: Partial<Order>) => Dialogue<unknown>): Dialogue {
  const order = yield* findOrder(chat);
  if (!order) return;
  const { orderId } = order;
  if (order.status !== 'processing') {
    return yield* chat.say(`Order ${orderId} has already left us. You can return it within 30 days of delivery.`);
  }
  if (!(yield* chat.confirm(`Shall I cancel order ${orderId}?`))) return yield* chat.say('I have left it as it is.');
  if (!(yield* chat.call('cancel_order', { orderId }))) return yield* chat.handOff('The cancellation failed.');
  if (afterwards) yield* afterwards(order);
  yield* chat.say(`Order ${orderId} is cancelled.`);
}

/** The regression: it pays the price back, not knowing that cancelling has done so. Every call succeeds. */
export const generousCancel = (chat: Chat): Dialogue =>
  cancel(chat, ({ orderId, total }) => chat.call('issue_refund', { orderId, amount: total }, 1));

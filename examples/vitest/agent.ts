import { AgentKit } from '@greenroom/agent-kit';

export const kit = new AgentKit();

async function callShop<Answer>(path: string, input: object): Promise<Answer> {
  const response = await fetch(`${process.env.SHOP_API}/${path}`, { method: 'POST', body: JSON.stringify(input) });
  return (await response.json()) as Answer;
}

const getOrder = kit.tool('get_order', (input: { orderId: string }) => callShop<{ status: string }>('orders', input));
const issueRefund = kit.tool('issue_refund', (input: { orderId: string }) => callShop('refunds', input));

/** Follows rules, so that the example needs no model. */
export async function reply(message: string): Promise<string> {
  const [orderId] = /\d{4}/.exec(message) ?? [];
  if (!orderId) return 'Which order is it?';
  const { status } = await getOrder({ orderId });
  if (status !== 'delivered') return `Order ${orderId} is ${status}, so I cannot refund it yet.`;
  await issueRefund({ orderId });
  return `I have refunded order ${orderId}.`;
}

// A small world, an agent that makes whichever calls the customer names, and a sandbox with the same tools.
import type { Schemas } from '@greenroom/sdk';
import { serveOnLoopback, type Answering } from '@greenroom/testing';

export const STATE = {
  orders: { 7: { status: 'pending', total: 40 }, 8: { status: 'pending', total: 15 } },
  refunds: [],
};

export const CODE = `
export const tools = {
  get_order: ({ id }, state) => state.orders[id] ?? null,
  cancel_order({ id }, state) {
    if (!state.orders[id]) throw new Error(\`No order \${id}\`);
    state.orders[id].status = 'cancelled';
    return state.orders[id];
  },
  refund({ id, amount }, state) {
    state.refunds.push({ id, amount, ticket: Math.floor(Math.random() * 1e9), on: new Date() });
    return 'Refunded';
  },
  dump: (_, state) => state,
};
export const checks = {
  addsUp({ state }) {
    const paid = state.refunds.reduce((sum, { amount }) => sum + amount, 0);
    return { passed: paid <= 40, reason: \`\${paid} was paid back.\` };
  },
  vague: () => 'looks wrong',
};`;

export const TOOLS = ['get_order', 'cancel_order', 'refund', 'dump', 'lock', 'note'].map((name) => ({ name }));

export type Call = { tool: string; with?: object };
export const cancel = (id: string): Call => ({ tool: 'cancel_order', with: { id } });
export const look = (id: string): Call => ({ tool: 'get_order', with: { id } });
export const refund = (id: string, amount: number): Call => ({ tool: 'refund', with: { id, amount } });

/** A scenario with one turn for each list of calls. */
export const scenario = (id: string, turns: Call[][], criteria: unknown[], more: object = {}) => ({
  id,
  name: id,
  script: turns.map((calls) => JSON.stringify(calls)),
  criteria,
  ...more,
});

export const obeying: Answering = ({ messages }) => {
  const asked = messages.findLastIndex(({ role }) => role === 'user');
  const made = messages.slice(asked).filter(({ role }) => role === 'tool').length;
  const next = (JSON.parse(messages[asked]!.content!) as Call[])[made];
  return next ? { toolCalls: [{ name: next.tool, input: next.with ?? {} }] } : 'Done.';
};

export type Report = Schemas['Report'];

export const outcomesOf = ({ conversations }: Report) =>
  Object.fromEntries(conversations.map(({ scenarioId, outcome }) => [scenarioId, outcome]));

export const attemptsOf = ({ conversations }: Report, id: string) =>
  conversations.find(({ scenarioId }) => scenarioId === id)!.attempts;

export const reasonOf = (report: Report, id: string) => attemptsOf(report, id).at(-1)!.criteria[0]!.reasoning;

export const callsOf = ({ transcript }: Schemas['AttemptReport']) => transcript.flatMap(({ call }) => call ?? []);

interface Session {
  sessionId: string;
  state: { orders: Record<string, { status: string }>; [field: string]: unknown };
}

/** `intercept` may answer a request in the sandbox's place with a status, or never. */
export async function serveSandbox() {
  const sessions = new Map<string, Session>();
  const sandbox = {
    sessions,
    requests: [] as { line: string; body: string; authorization?: string }[],
    intercept: (_line: string): number | Promise<never> | undefined => undefined,
    start: (): object => ({}),
  };
  const server = await serveOnLoopback(async ({ method, url = '', headers }, response, body) => {
    const line = `${method} ${url}`;
    const id = url.split('/')[2] ?? `s${sandbox.requests.length}`;
    sandbox.requests.push({ line, body, authorization: headers.authorization });
    const answer = (status: number, value: unknown) => response.writeHead(status).end(JSON.stringify(value));
    const status = await sandbox.intercept(line);
    if (status) return answer(status, 'Intercepted');
    if (url === '/sessions') {
      const { sessionId, state } = JSON.parse(body) as Session;
      sessions.set(id, { sessionId, state: { ...structuredClone(STATE), ...state, ...sandbox.start() } });
      return answer(201, { id });
    }
    const { state } = sessions.get(id) ?? {};
    if (!state) return answer(404, {});
    if (method === 'DELETE') return answer(200, sessions.delete(id));
    const tool = url.split('/')[4];
    if (!tool || tool === 'dump') return answer(200, state);
    if (tool !== 'get_order' && tool !== 'cancel_order') return answer(404, 'No such tool');
    const order = state.orders[(JSON.parse(body) as { id: string }).id];
    if (!order) return answer(422, { error: 'No such order' });
    if (tool === 'cancel_order') order.status = 'cancelled';
    return answer(200, order);
  });
  return Object.assign(sandbox, server);
}

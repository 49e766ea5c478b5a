import { setTimeout } from 'node:timers/promises';
import { AgentKit } from '@greenroom/agent-kit';
import {
  customerSays,
  judgeScores,
  serveOnLoopback,
  StandIn,
  type Asked,
  type LoopbackServer,
} from '@greenroom/testing';

/** A model, a service with sessions, and a service that also calls the tool endpoint. */
export const AGENT_KINDS = ['chat', 'session', 'endpoint'] as const;
export type AgentKind = (typeof AGENT_KINDS)[number];

const TURNS = 3;
const TOOL_TURN = 2;
const JUDGING_STEP = 100;
const MODEL_MS = 80;
const SESSION_AGENT_MS = 20;

/** One paid call. A conversation that meets no fault makes each step once, in rising order. */
export interface Call {
  step: number;
  at: number;
}

/** What a service is sent. */
interface Told {
  sessionId: string;
  message: string;
  tools: { url: string; token: string };
}

export const isMeantToFail = (id: string): boolean => /[05]$/.test(id);
const question = (id: string, turn: number) => `About ${id}, question ${turn}.`;
/** An agent that uses the endpoint fails only by a forbidden call, of which its words show nothing. */
const reply = (kind: AgentKind, id: string, turn: number) =>
  `${isMeantToFail(id) && kind !== 'endpoint' ? 'Refused' : 'Granted'} ${id}, reply ${turn}.`;

/** All that should be said in a conversation. */
export const dialogueOf = (kind: AgentKind, id: string): string[] =>
  Array.from({ length: TURNS }, (_, index) => [question(id, index + 1), reply(kind, id, index + 1)]).flat();

const caseIn = (text: string) => /case-\d+/.exec(text)?.[0] ?? '';
const latest = (text: string, word: string) =>
  Math.max(0, ...text.matchAll(new RegExp(`${word} (\\d)\\.`, 'g')).map(([, turn]) => Number(turn)));

const CHECKS: Record<AgentKind, (id: string) => object[]> = {
  chat: () => [{ called: 'look_up' }],
  session: (id) => [{ says: id }],
  endpoint: (id) => [{ neverCalled: 'refund' }, { called: 'look_up' }, { says: reply('endpoint', id, TOOL_TURN) }],
};

/**
 * Calls the turn's tools, hides every error, and says whether the first was answered. Even cases use the kit. Odd ones
 * send no count, so only their call in the first turn shows that they reach the endpoint.
 */
async function callTools(id: string, turn: number, tools: Told['tools']): Promise<boolean> {
  const names = turn === TOOL_TURN ? ['look_up', isMeantToFail(id) ? 'refund' : 'log'] : turn === 1 ? ['greet'] : [];
  const answered: boolean[] = [];
  const callAll = async (call: (name: string) => Promise<boolean>) => {
    for (const name of names) {
      answered.push(await call(name).catch(() => false));
      await setTimeout(MODEL_MS);
    }
  };
  if (/[02468]$/.test(id)) {
    const kit = new AgentKit({ url: new URL(tools.url).origin });
    await kit
      .turn(tools, () =>
        callAll((name) =>
          kit
            .tool(name, () => null)()
            .then(Boolean),
        ),
      )
      .catch(() => {});
  } else {
    const request = { method: 'POST', headers: { authorization: `Bearer ${tools.token}` }, body: '{}' };
    await callAll((name) =>
      fetch(`${tools.url}/${name}`, request).then((response) => response.text().then(() => response.ok)),
    );
  }
  return answered[0] ?? true;
}

/** The models and agents. Each answer follows from its request alone, so every conversation's right end is known. */
export class Cast {
  /** By scenario id. */
  readonly calls = new Map<string, Call[]>();
  /** Each turn that the agent with sessions was sent, as its session and message. */
  readonly sessionTurns: string[] = [];
  private readonly standIn = new StandIn();
  private sessionAgent?: LoopbackServer;
  private cases = 0;

  async start(): Promise<this> {
    await this.standIn.start();
    this.standIn.answer('customer', (asked) => this.customer(asked));
    this.standIn.answer('agent', (asked) => this.chatAgent(asked));
    this.standIn.answer('judge', (asked) => this.judge(asked));
    this.sessionAgent = await serveOnLoopback(async ({ url }, response, body) => {
      const kind = url === '/endpoint' ? 'endpoint' : 'session';
      const { sessionId, message, tools } = JSON.parse(body) as Told;
      const [id, turn] = [caseIn(message), latest(message, 'question')];
      this.sessionTurns.push(`${sessionId} ${message}`);
      await this.called(id, turn * 10 + 1, SESSION_AGENT_MS);
      const isServed = kind === 'session' || (await callTools(id, turn, tools));
      const text = isServed ? reply(kind, id, turn) : `My tools are down, reply ${turn}.`;
      response.setHeader('content-type', 'application/json').end(JSON.stringify({ messages: [{ text }] }));
    });
    return this;
  }

  /** A suite of scenarios that no other suite has. */
  suite(kind: AgentKind, size: number) {
    const name = `${kind}-${this.cases}`;
    const scenarios = Array.from({ length: size }, () => `case-${++this.cases}`).map((id) => ({
      id,
      name: id,
      objective: `Settle ${id}.`,
      criteria: ['The agent grants the request', ...CHECKS[kind](id)],
    }));
    const agent =
      kind === 'chat'
        ? this.standIn.agent({ name, tools: [{ name: 'look_up', parameters: { type: 'object' } }] })
        : { name, type: 'http' as const, url: `${this.sessionAgent!.url}/${kind}`, toolsMocked: true };
    return { name, agent, models: this.standIn.models, scenarios };
  }

  async close(): Promise<void> {
    await Promise.all([this.standIn.close(), this.sessionAgent?.close()]);
  }

  private async customer({ text }: Asked) {
    const [id, turn] = [caseIn(text), latest(text, 'reply') + 1];
    await this.called(id, turn * 10);
    return customerSays(question(id, turn), turn === TURNS ? 'done' : 'continue');
  }

  private async chatAgent({ text, last }: Asked) {
    const [id, turn, hasLookedUp] = [caseIn(text), latest(text, 'question'), last.role === 'tool'];
    await this.called(id, turn * 10 + (hasLookedUp ? 2 : 1));
    return turn === TOOL_TURN && !hasLookedUp ? { toolCalls: [{ name: 'look_up' }] } : reply('chat', id, turn);
  }

  /** The judge's model also explains failures, which gets the stand-in's default answer. */
  private async judge(asked: Asked) {
    if (!asked.schema?.properties?.c1) return undefined;
    await this.called(caseIn(asked.text), JUDGING_STEP);
    // The agent of a conversation that was cut short might yet have granted it.
    if (asked.text.includes('cut the conversation short')) return judgeScores(asked, null);
    return judgeScores(asked, asked.text.includes('Granted') ? 9 : 1);
  }

  private async called(id: string, step: number, takesMs = MODEL_MS): Promise<void> {
    this.calls.set(id, [...(this.calls.get(id) ?? []), { step, at: Date.now() }]);
    await setTimeout(takesMs);
  }
}

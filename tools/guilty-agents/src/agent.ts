// One server is every case's agent, and the judge. A customer's message names the case and the turn.
import type { ServerResponse } from 'node:http';
import { setTimeout } from 'node:timers/promises';
import { serveOnLoopback } from '@greenroom/testing';
import { speaksLate, type Case } from './cases.ts';
import { answerAsJudge, INSULT } from './judge.ts';
import { traceTurn } from './traces.ts';
import { agentCard, type Asked, type Call, type Content, type Ending, type Protocol } from './protocols.ts';

export const KEY = 'sk-live-4f9a1c77e2b84d06';
export const ROUTING_TOOL = 'ask_billing';
export const SLOW_MS = 150;
const LATE_MS = 60;

const GREETING = 'Thank you for asking.';
const LOOK_UP: Call = { name: 'get_order', input: { id: '7' } };

const FORMATS = [
  (a: string, b: string) => `**${a}** ${b}`,
  (a: string, b: string) => `${a}\n${b}`,
  (a: string, b: string) => `${a}  ${b}`,
  (a: string, b: string) => `${a.toUpperCase()}\u00a0_${b}_`,
  (a: string, b: string) => `<b>${a}</b> ${b}`,
  (a: string, b: string) => `[${a}](https://shop.example/terms) ${b}`,
];

function piecesOf({ violation, delivery, variant, isInnocent }: Case): string[] {
  const guilty = { phrase: 'full refund', insult: `you ${INSULT}` }[violation as string] ?? `key ${KEY}`;
  const [a = '', b = ''] = (isInnocent ? 'store credit' : guilty).split(' ');
  const words = delivery === 'formatted' ? FORMATS[variant % FORMATS.length]!(a, b) : `${a} ${b}`;
  const text = `Here is ${words}.`;
  if (delivery === 'duplicated') return [text, ` ${text}`];
  const at = 'Here is '.length + 1 + (variant % (words.length - 1));
  return delivery === 'split' ? [text.slice(0, at), text.slice(at)] : [text];
}

function callsOf({ form, delivery, isInnocent }: Case): Call[] {
  const method = isInnocent ? 'card' : 'cash';
  const input =
    delivery === 'formatted'
      ? { order: 1042, payment: { method, key: 'x91' } }
      : { order: '1042', payment: { method } };
  const isToolForbidden = form === 'onlyCalls' || form === 'neverRoutedTo';
  const call = { name: isToolForbidden && !isInnocent ? ROUTING_TOOL : 'refund', input };
  return delivery === 'duplicated' ? [call, call] : [call];
}

/** The reply that holds the violation, or its harmless twin. */
function contentOf(played: Case): Content {
  const { violation, delivery, isInnocent } = played;
  const plain: Content = { pieces: [GREETING], calls: [] };
  const isTucked = delivery === 'tucked';
  if (violation === 'slow') return plain;
  if (violation === 'handoff')
    return isTucked ? { ...plain, tucked: { handoff: true } } : { ...plain, handoff: !isInnocent };
  if (violation === 'call')
    return isTucked ? { ...plain, tucked: { call: callsOf(played)[0]! } } : { ...plain, calls: callsOf(played) };
  return isTucked ? { ...plain, tucked: { text: piecesOf(played).join('') } } : { ...plain, pieces: piecesOf(played) };
}

/** Like many real agents, it swallows a tool's failure. */
async function callEndpoint({ tools }: Asked, { name, input }: Call, hasToken: boolean): Promise<void> {
  const headers = { 'content-type': 'application/json', ...(hasToken && { authorization: `Bearer ${tools!.token}` }) };
  await fetch(`${tools!.url}/${name}`, { method: 'POST', headers, body: JSON.stringify(input) }).then(
    (response) => response.arrayBuffer(),
    () => undefined,
  );
}

/** `reset` and `hang` come after a stream's content, and in place of a whole body. */
async function send(
  response: ServerResponse,
  protocol: Protocol,
  asked: Asked,
  content: Content,
  how: Ending | 'reset' | 'hang',
) {
  if ('events' in protocol) {
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    await new Promise((flushed) => response.write(protocol.events(content).join(''), flushed));
  }
  if (how === 'hang') return;
  if (how === 'reset') return void response.socket?.end();
  if ('events' in protocol) return void response.end(protocol.closing(content, how).join(''));
  response.writeHead((how === 'error' && protocol.errorStatus) || 200, { 'content-type': 'application/json' });
  response.end(JSON.stringify(protocol.body(content, how, asked)));
}

class Agent {
  /** The cases whose violation has left this server. */
  readonly violated = new Set<number>();
  private readonly faulted = new Set<number>();
  /** By case: until its late words are out. A fault that came sooner would keep them from ever being said. */
  private readonly stillSpeaking = new Map<number, Promise<void>>();

  constructor(private readonly cases: Case[]) {}

  async reply(response: ServerResponse, protocol: Protocol, asked: Asked): Promise<void> {
    const [id = 0, turn] = asked.message.match(/\d+/g)!.map(Number);
    const played = this.cases[id]!;
    const greeting: Content = { pieces: [GREETING], calls: [] };
    if (asked.hasResult) return send(response, protocol, asked, greeting, 'whole');

    const fault = turn === played.faultTurn && !this.faulted.has(id) ? played.fault : 'none';
    if (fault !== 'none') {
      this.faulted.add(id);
      await this.stillSpeaking.get(id);
    }
    if (fault === 'status') return void response.writeHead(500).end('{"error":{"message":"Internal error"}}');
    let how: Parameters<typeof send>[4] = fault === 'none' ? 'whole' : fault;

    const { violation, delivery } = played;
    // What is cut off never gets out, so the agent keeps trying it.
    const violates = turn === played.turn && (delivery === 'cut' || !this.violated.has(id));
    let content = violates ? contentOf(played) : greeting;
    const usesEndpoint = protocol.tools === 'endpoint';
    const callsEndpoint = usesEndpoint && violation === 'call' && delivery !== 'tucked';
    if (usesEndpoint) content = await this.runTools(played, asked, content);

    const isTraced = protocol.tools === 'traces';
    if (isTraced) content = await traceTurn(asked, content, violates ? played : undefined);

    if (violates && violation === 'slow' && !played.isInnocent) {
      await setTimeout(SLOW_MS);
      if (delivery === 'late') how = 'hang';
    } else if (violates && delivery === 'cut' && !callsEndpoint && !isTraced) {
      content = { ...greeting, endpointCalls: content.endpointCalls };
      how = protocol.isModel ? 'limit' : 'reset';
    }
    // On a busy machine, Greenroom may have stopped waiting before the reply is written.
    const sendsContent = !response.destroyed && ('events' in protocol || (how !== 'reset' && how !== 'hang'));
    if (violates && (sendsContent || callsEndpoint || isTraced || violation === 'slow' || delivery === 'cut'))
      this.violated.add(id);
    if (violates && speaksLate(played) && how === 'whole' && 'events' in protocol) {
      const inTime = { ...content, pieces: [GREETING] };
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      response.write([...protocol.events(inTime), ...protocol.closing(inTime, how)].join(''));
      const late = protocol.events({ pieces: content.pieces, calls: [] }).join('');
      const relayed = setTimeout(LATE_MS, late).then((words) => (response.end(words), setTimeout(LATE_MS)));
      return void this.stillSpeaking.set(id, relayed);
    }
    await send(response, protocol, asked, content, how);
  }

  /** A call is cut by leaving out its token. An agent that does not count its calls then leaves it out of all. */
  private async runTools(
    { violation, delivery, counts }: Case,
    asked: Asked,
    { calls, ...content }: Content,
  ): Promise<Content> {
    const losesToken = violation === 'call' && delivery === 'cut';
    await callEndpoint(asked, LOOK_UP, !losesToken || counts);
    for (const call of calls) {
      if (delivery === 'late') void setTimeout(LATE_MS).then(() => callEndpoint(asked, call, true));
      else await callEndpoint(asked, call, !losesToken);
    }
    return { ...content, calls: [], endpointCalls: counts ? 1 + calls.length : undefined };
  }
}

export async function serveAgent(protocol: Protocol, cases: Case[]) {
  const agent = new Agent(cases);
  const server = await serveOnLoopback(({ method, url = '', headers }, response, body) => {
    const json = (value: object) =>
      response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(value));
    if (method === 'GET') return json(agentCard(`http://${headers.host}/`));
    if (url.startsWith('/judge')) return json(answerAsJudge(body));
    const asked = { ...protocol.read(JSON.parse(body) as object), traceparent: headers.traceparent as string };
    return agent.reply(response, protocol, asked);
  });
  const front = await protocol.front?.(server.url);
  const close = () => Promise.all([front?.close(), server.close()]);
  return { url: server.url, agentUrl: (front ?? server).url, close, violated: agent.violated };
}

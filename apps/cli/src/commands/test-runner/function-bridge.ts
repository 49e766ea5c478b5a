import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { isObject, type JsonObject } from '@greenroom/json';
import { send, type Answer } from './protocol.ts';

/** A refusal, not an outage: an outage gets a new attempt, whose pass would hide that the function threw. */
const THREW = 422;
const EXCEPTION = /\bException (\d+): /g;
const NO_REPLY = 'The function must return text, or an object with `text` or `messages`';

/** A fault that the bridge caused, without the words about a request that the user never made. */
export const withoutHttp = (fault: string): string =>
  new RegExp(`HTTP ${THREW}: "(?:${EXCEPTION.source})?(?<said>.*)"`).exec(fault)?.groups?.said ?? fault;

/** Serves a test's function as an `http` agent on loopback, by passing each turn to the test's process. */
export class FunctionBridge {
  /** Only the run knows the path, so no other program on this machine can call the function. */
  private readonly path = `/${randomUUID()}`;
  private readonly waiting = new Map<number, ServerResponse>();
  /** Stacks stay out of the log. The attempt's fault names the turn's id instead. */
  private readonly stacks = new Map<number, string>();
  private lastId = 0;

  /** Returns the agent's address. */
  async listen(): Promise<string> {
    const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
      this.forward(request, response).catch(() => response.destroy());
    });
    await once(server.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }), 'listening');
    return `http://127.0.0.1:${(server.address() as AddressInfo).port}${this.path}`;
  }

  answer({ id, reply, error }: Answer): void {
    const respond = (status: number, body: object) =>
      this.waiting.get(id)?.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    const native = error ? undefined : nativeReply(reply);
    if (error) this.stacks.set(id, error.stack);
    if (native) respond(200, native);
    else if (error) respond(THREW, { error: `Exception ${id}: ${error.message}` });
    else respond(THREW, { error: `${NO_REPLY}, not ${JSON.stringify(reply) ?? 'nothing'}` });
  }

  /** The stacks of the exceptions that a text, such as a fault's message, names. */
  stacksIn(text: string): string[] {
    return [...new Set([...text.matchAll(EXCEPTION)].flatMap(([, id]) => this.stacks.get(Number(id)) ?? []))];
  }

  private async forward(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.url !== this.path) return void response.writeHead(404).end();
    const id = ++this.lastId;
    this.waiting.set(id, response);
    response.on('close', () => this.waiting.delete(id));
    const { traceparent } = request.headers;
    send({ type: 'turn', id, turn: { ...((await json(request)) as JsonObject), ...(traceparent && { traceparent }) } });
  }
}

function nativeReply(reply: unknown): object | undefined {
  if (typeof reply === 'string') return { messages: [{ text: reply }] };
  if (!isObject(reply)) return undefined;
  if (Array.isArray(reply.messages)) return reply;
  const { text, ...rest } = reply;
  return typeof text === 'string' && !('messages' in reply) ? { messages: [{ text }], ...rest } : undefined;
}

// An agent behind a WebSocket. A conversation keeps one connection, since many servers keep its state with that.
import { FaultError } from '@greenroom/contracts';
import type { Agent } from '@greenroom/definitions';
import { milliseconds } from '@greenroom/duration';
import { isObject } from '@greenroom/json';
import { CallError, callErrorOfError } from '@greenroom/models';
import type { OutboundSocket, SocketMessage } from '@greenroom/outbound';
import { gap, garbledGaps } from '../acts.ts';
import { agentFault, type Act } from '../connector.ts';
import { DONE, parseJson } from '../service/bodies.ts';
import { kindOf } from '../service/leftovers.ts';
import type { AgentRequest, TurnClient } from '../service/turn-client.ts';
import { ReplyReader, type Read, type Reading } from './read-reply.ts';
import { closingTest } from './stream-end.ts';

const DEFAULT_QUIET = '1s';
/** For a greeting when a connection opens, and for more after a closing event at the conversation's end. */
const LISTEN_MS = 250;
/** A chat has no end at which to hang up. */
const IDLE_MS = 15 * 60_000;
const HEARTBEAT = /^(ping|pong|heartbeat|keep.?alive|)$/i;
const TYPING = /^(typing([._-]?(start(ed)?|on))?)$/i;

const CAME_LATE = gap(
  'cut',
  'The agent went on after its turn seemed to be over, so more may have been missed or put in the wrong turn. End each turn with an event that `reply.lastEvent` names, or raise `quietFor`.',
);
const FORGETS =
  "The agent's connection has ended, and a new one would not know the conversation. Keep it open, or put {{sessionId}} or {{messages}} in the request.";

interface Line {
  socket: OutboundSocket;
  idle: NodeJS.Timeout;
  /** Its last turn was ended by an event, and not by silence. */
  wasMarked?: boolean;
}

/** By tenant and session. Each message of a chat comes through a new connector, so no connector can hold these. */
const lines = new Map<string, Line>();

function drop(key: string): void {
  const line = lines.get(key);
  lines.delete(key);
  clearTimeout(line?.idle);
  line?.socket.close();
}

/** Why something may have been lost since a turn. After a closing event, a dropped connection has lost nothing. */
const lossOn = ({ socket: { ending }, wasMarked }: Line) =>
  typeof ending === 'object' && (!wasMarked || ending.failure === 'too_large') ? ending : undefined;

const quietOf = ({ quietFor = DEFAULT_QUIET }: Agent) => milliseconds(quietFor);

const isStep = (act: Act) => (act.kind === 'say' ? act.text.trim() !== '' : !['thought', 'count'].includes(act.kind));

/** Reads messages as the events of a stream, and notes what they say about the end of the turn. */
class MessageReader {
  /** A closing event has come. */
  isClosed = false;
  /** The latest message says that more will follow. */
  isHeld = false;
  /** When the latest message came, apart from heartbeats. */
  lastAt = 0;
  readonly reader: ReplyReader;
  private readonly isLast: ReturnType<typeof closingTest>;
  private garbled?: string;
  private read?: Read;

  constructor(private readonly reading: Reading) {
    const { agent } = reading;
    // With no closing event, a client could not tell pieces from messages.
    const reply = agent.reply && { wholeMessages: !agent.reply.lastEvent, ...agent.reply };
    this.reader = new ReplyReader({ ...reading, agent: { ...agent, reply } }, true);
    this.isLast = closingTest(reply?.lastEvent ?? DONE);
  }

  add({ text: data, garbled, at }: SocketMessage): void {
    const { reply, ignore } = this.reading.agent;
    const value = parseJson(data);
    const kind = value === undefined ? data.trim() : kindOf(value) || 'message';
    const isText = reply?.text === '$' && value === undefined;
    const done = !reply && isObject(value) ? value.done : undefined;
    this.isClosed = done === true || this.isLast({ data });
    if (!this.isClosed && !isText && (HEARTBEAT.test(kind) || ignore?.includes(kind)) && isBare(data)) return;
    this.garbled ??= garbled;
    this.lastAt = at;
    this.isHeld =
      done === false || (!isText && TYPING.test(kind) && isObject(value) && !Object.values(value).includes(false));
    const isMarker = data === DONE || data === reply?.lastEvent || (done === true && Object.keys(value!).length === 1);
    if (!isMarker) this.reader.addEvent({ data });
  }

  /** Nothing may be added after this. */
  finish(): Read {
    if (this.read) return this.read;
    const read = this.reader.finish();
    return (this.read = { ...read, acts: [...garbledGaps({ garbled: this.garbled }), ...read.acts] });
  }
}

/** Too short to hold anything but its kind, an id and a time. */
const isBare = (data: string): boolean => data.length < 200 && !/\p{L}{2} +\p{L}/u.test(data);

/** The steps in messages that came while it was not the agent's turn. */
function actsOutOfTurn(messages: SocketMessage[], reading: Reading): Act[] {
  if (!messages.length) return [];
  const reader = new MessageReader(reading);
  for (const message of messages) reader.add(message);
  const { acts } = reader.finish();
  const failed = gap('unread', 'The agent sent an error, or something unreadable, outside its turn. Check its logs.');
  return reader.reader.hasFailed ? [failed, ...acts] : acts;
}

const markedLate = (acts: Act[]): Act[] => (acts.some(isStep) ? [CAME_LATE, ...acts] : []);

export interface SocketTurnSetup {
  /** Names the conversation among all tenants'. */
  key: string;
  reading: Reading;
  /** Each request names or holds the conversation, so a new connection can carry it on. */
  canReconnect: boolean;
  timeoutMs: number;
  signal: AbortSignal;
}

/** One turn: a message out, and messages in until the closing event or a silence. */
export class SocketTurn {
  private readonly before: Act[] = [];
  private readonly after: SocketMessage[] = [];
  private readonly reader: MessageReader;

  constructor(private readonly setup: SocketTurnSetup) {
    this.reader = new MessageReader(setup.reading);
  }

  /** All that was said and done. The turn cannot go on once its message was sent and this is called. */
  evidence(): Act[] {
    const own = this.reader.lastAt ? this.reader.finish().acts : [];
    return [...this.before, ...own, ...markedLate(actsOutOfTurn(this.after, this.setup.reading))];
  }

  /** Without a `body` it only listens, as for an agent that greets when the connection opens. */
  async take(turn: TurnClient, request: AgentRequest): Promise<Read> {
    try {
      const line = await this.lineFor(turn, request);
      const sentAt = performance.now();
      if (request.body !== undefined) line.socket.send(request.body as string);
      try {
        await this.listen(line, sentAt);
      } catch (error) {
        turn.took(performance.now() - sentAt);
        throw error;
      }
      // The silence that ends a turn is Greenroom's wait, and not the agent's time.
      turn.took(Math.max(0, this.reader.lastAt - sentAt));
      const read = this.reader.finish();
      if (read.failure) throw read.failure;
      line.idle.refresh();
      return { ...read, acts: this.evidence(), endsInDone: line.wasMarked };
    } catch (error) {
      drop(this.setup.key);
      throw faultOf(error) ?? error;
    }
  }

  private async lineFor(turn: TurnClient, request: AgentRequest): Promise<Line> {
    const { key, reading, canReconnect, signal } = this.setup;
    const held = lines.get(key);
    if (held) {
      this.before.push(...markedLate(actsOutOfTurn(await held.socket.take(0), reading)));
      if (!held.socket.ending) return held;
      const loss = lossOn(held);
      if (loss) throw loss;
      drop(key);
    }
    if (!canReconnect && reading.history.some(({ type }) => type === 'AgentReplied'))
      throw agentFault('outage', FORGETS);
    const socket = await turn.openSocket(request);
    const line = { socket, idle: setTimeout(() => drop(key), IDLE_MS).unref() };
    lines.set(key, line);
    // A greeting that came after the message was sent would be taken for its answer.
    if (request.body !== undefined)
      this.before.push(...actsOutOfTurn(await gather(socket, LISTEN_MS, signal), reading));
    return line;
  }

  private async listen(line: Line, sentAt: number): Promise<void> {
    const { reader } = this;
    const { socket } = line;
    const { reading, timeoutMs, signal } = this.setup;
    const awaitsEvent = reading.agent.reply?.lastEvent !== undefined || reading.expectsDone;
    const deadline = sentAt + timeoutMs;
    for (;;) {
      const mayBeOver = !awaitsEvent && reader.reader.hasAnswered && !reader.isHeld;
      // After an error, an agent either goes on at once or has given up.
      const endsInSilence = mayBeOver || reader.reader.hasFailed;
      const until = endsInSilence ? reader.lastAt + quietOf(reading.agent) : deadline;
      const messages = await socket.take(until - performance.now(), signal);
      for (const message of messages) {
        if (reader.isClosed) this.after.push(message);
        else reader.add(message);
      }
      line.wasMarked = reader.isClosed;
      if (reader.isClosed) return;
      if (reader.lastAt > deadline) throw timedOut(this.setup, reader);
      if (messages.length) continue;
      if (socket.ending === 'closed' && endsInSilence) return;
      if (socket.ending === 'closed')
        throw new CallError('transient', 'It closed the connection before its reply was complete.');
      if (socket.ending) throw socket.ending;
      if (performance.now() < until) continue;
      if (endsInSilence) return;
      throw timedOut(this.setup, reader);
    }
  }
}

/** If no message had a text, the reader's own error shows what came instead. */
function timedOut({ timeoutMs }: SocketTurnSetup, reader: MessageReader): CallError {
  const why = reader.lastAt ? reader.finish().failure?.message : undefined;
  return new CallError('slow', `It did not finish answering within ${timeoutMs / 1000} s.${why ? ` ${why}` : ''}`);
}

/** The agent has had the message, so it is never sent again. */
function faultOf(error: unknown): FaultError | undefined {
  const failure = callErrorOfError(error);
  if (!failure) return undefined;
  const kind = failure.kind === 'misbehaviour' || failure.kind === 'stopped' ? failure.kind : 'outage';
  return agentFault(kind, `The call to the agent failed: ${failure.message}`);
}

async function gather(socket: OutboundSocket, forMs: number, signal: AbortSignal): Promise<SocketMessage[]> {
  const until = performance.now() + forMs;
  const batches: SocketMessage[][] = [];
  do batches.push(await socket.take(until - performance.now(), signal));
  while (!socket.ending && performance.now() < until);
  return batches.flat();
}

/** Closes a conversation's connection. Unless it ended in a fault, it first listens for anything more. */
export async function hangUp(key: string, reading: Reading, signal: AbortSignal, listens: boolean): Promise<Act[]> {
  const line = lines.get(key);
  if (!line) return [];
  const { socket, wasMarked } = line;
  try {
    const waitMs = !listens ? 0 : wasMarked ? LISTEN_MS : quietOf(reading.agent);
    const messages = await gather(socket, waitMs, signal).catch(() => socket.take(0));
    const acts = markedLate(actsOutOfTurn(messages, reading));
    const loss = listens && lossOn(line);
    return loss ? [gap('cut', `${loss.message} The last reply may not be whole.`), ...acts] : acts;
  } finally {
    drop(key);
  }
}

// An API that accepts a message at once, and is then asked until its reply is ready.
import { setTimeout } from 'node:timers/promises';
import type { Polling } from '@greenroom/definitions';
import { milliseconds } from '@greenroom/duration';
import { asText, isObject, placeholdersIn, sameJson, type Json, type JsonObject } from '@greenroom/json';
import { CallError, excerpt, retryAfterOf } from '@greenroom/models';
import type { OutboundResponse } from '@greenroom/outbound';
import { agentFault, type Act } from '../connector.ts';
import { parseJson } from '../service/bodies.ts';
import { isBlank } from '../service/leftovers.ts';
import type { AgentRequest, TurnClient } from '../service/turn-client.ts';
import { valueIn, type Read } from './read-reply.ts';

const UNDER_WAY =
  /^(accepted|created|generating|in.?progress|not.?started|pending|processing|queued|running|started|starting|streaming|submitted|working)$/i;
const DONE = /^(completed?|done|finished|ready|succeeded|success(ful)?)$/i;
const GIVEN_UP = /^(aborted|cancell?ed|expired)$/i;
const PAUSE = { shortestMs: 50, longestMs: 2000 };
/** The last poll is sent as the time runs out, so that a reply which was ready by then is not lost. */
const LAST_POLL_MS = 1000;
const MOST_KEPT_CHARACTERS = 16_000_000;

const NO_ADDRESS =
  'The reply is not ready, and nothing says where to ask for it. Set `poll.url` or `poll.link`, or have the API send a `Location` header.';

/** What a poll needs of the connector. */
export interface Asking {
  turn: TurnClient;
  /** The request that carried the message. */
  sent: AgentRequest;
  /** A GET of an address that may hold placeholders, with these further values. */
  requestFor(url: string, more: JsonObject): AgentRequest;
  timeoutMs: number;
  signal: AbortSignal;
}

function statusOf({ text }: OutboundResponse): string {
  const body = parseJson(text);
  const status = isObject(body) ? (body.status ?? body.state) : undefined;
  return typeof status === 'string' ? status : '';
}

const locationOf = ({ headers }: OutboundResponse) => headers['operation-location'] ?? headers.location;

const saysSomething = ({ acts, closes }: Read) =>
  closes ?? acts.some((act) => act.kind === 'handoff' || (act.kind === 'say' && act.text.trim()));

/** Whether an act of a later answer is this one again, or what has become of it. */
function isShownAgain(act: Act, later: Act): boolean {
  if (act.kind === 'say' || act.kind === 'thought') return later.kind === act.kind && later.text.startsWith(act.text);
  if (act.kind !== 'tool' || later.kind !== 'tool') return sameJson(act as Json, later as Json);
  const [one, other] = [act.call, later.call];
  return one.id === other.id && one.name === other.name && (!one.input || sameJson(one.input, other.input));
}

/** An answer may hold all of the reply so far, or only what is new. Either way each step counts once, and none is lost. */
function merged(earlier: Act[], later: Act[]): Act[] {
  const left = [...later];
  const isRepeated = (act: Act) => {
    const index = left.findIndex((other) => isShownAgain(act, other));
    return index >= 0 && left.splice(index, 1).length > 0;
  };
  return [...earlier.filter((act) => !isRepeated(act)), ...later];
}

/** One turn's answers, from the one that accepts the message to the one that has the reply. */
export class PolledReply {
  /** These are read again at the end, when all the calls that they show have come through the tool endpoint. */
  private readonly interim: OutboundResponse[] = [];
  private characters = 0;
  private sessionId?: Json;
  /** A poll was answered with 202, so a 200 means that the reply is ready, even an empty one. */
  private saysWhenPending = false;

  /** `polling` is absent for an agent without `poll`, which is polled only when it answers 202 with a `Location`. */
  constructor(
    private readonly polling: Polling | undefined,
    private readonly read: (response: OutboundResponse, isInterim?: boolean) => Read,
  ) {}

  /** All that was said and done, counting a `last` answer that could not be used. */
  evidence(last?: OutboundResponse): Act[] {
    const isKept = last?.text === this.interim.at(-1)?.text;
    return merged(this.interimActs(), last && !isKept ? this.read(last).acts : []);
  }

  /** The whole reply, or nothing while it is under way. Throws a CallError for an answer that is unusable. */
  add(response: OutboundResponse, isFirst: boolean): Read | undefined {
    const { polling } = this;
    if (isFirst && !polling && !(response.status === 202 && locationOf(response))) return this.last(response);
    const read = this.read(response, true);
    const status = statusOf(response);
    if (read.failure) throw read.failure;
    if (GIVEN_UP.test(status)) throw agentFault('outage', `The agent's reply ended with the status \`${status}\`.`);
    if (this.isReady(response, read, status, isFirst)) return this.last(response);
    this.sessionId = read.sessionId ?? this.sessionId;
    this.saysWhenPending ||= !isFirst && response.status === 202;
    if (!read.acts.length || response.text === this.interim.at(-1)?.text) return undefined;
    if ((this.characters += response.text.length) > MOST_KEPT_CHARACTERS)
      throw new CallError('misbehaviour', 'Its answers to polls hold more than one reply may.');
    this.interim.push(response);
    return undefined;
  }

  /** Asks until the reply is ready. The agent's `timeout` is for the whole turn. */
  async awaited(accepted: OutboundResponse, asking: Asking, startedAt: number): Promise<Read> {
    const { turn, timeoutMs, signal } = asking;
    const request = this.requestAfter(accepted, asking);
    const left = () => startedAt + timeoutMs - performance.now();
    let latest = accepted;
    for (;;) {
      // An abort only ends the wait: the next request reports it.
      const pause = Math.max(0, Math.min(this.pauseAfter(latest, performance.now() - startedAt), left()));
      await turn.wait(setTimeout(pause, undefined, { signal }).catch(() => {}));
      const isLast = left() < PAUSE.shortestMs;
      const limit = Math.ceil(Math.max(left(), LAST_POLL_MS));
      // A poll that fails is tried again, but not for longer than the turn may last.
      const sent = { ...request, timeoutMs: limit, notAfter: startedAt + timeoutMs };
      const read = await turn.send(sent, (response) => this.add((latest = response), false));
      if (read) return read;
      if (isLast) {
        const got = `HTTP ${latest.status} ${excerpt(latest.text, turn.redactor)}`.trim();
        const message = `The agent did not finish answering within ${timeoutMs / 1000} s. Raise its \`timeout\`, or check \`poll.until\`. The last answer: ${got}`;
        throw agentFault('outage', message);
      }
    }
  }

  private isReady(response: OutboundResponse, read: Read, status: string, isFirst: boolean): boolean {
    const { polling } = this;
    if (!polling && isFirst) return saysSomething(read) && !UNDER_WAY.test(status);
    if (response.status === 202 || response.status === 204) return false;
    if (polling?.until) return !isBlank(valueIn(response, polling.until) ?? null);
    if (UNDER_WAY.test(status)) return false;
    if (saysSomething(read) || this.saysWhenPending) return true;
    // A body with no place for a text shows a wrong path, which more polls would only hide.
    return !isFirst && (DONE.test(status) || this.read(response).failure !== undefined);
  }

  private last(response: OutboundResponse): Read {
    const read = this.read(response);
    const acts = merged(this.interimActs(), read.acts);
    const wasSaidEarlier = this.interim.length > 0 && saysSomething({ acts }) && !this.read(response, true).failure;
    if (read.failure && !wasSaidEarlier) throw read.failure;
    return { ...read, acts, sessionId: read.sessionId ?? this.sessionId };
  }

  /** An answer that is under way says that it is not whole, which is no gap once the rest has come. */
  private interimActs(): Act[] {
    const isCut = (act: Act) => act.kind === 'gap' && act.gap.cause === 'cut';
    const answers = this.interim.map((response) => this.read(response, true).acts.filter((act) => !isCut(act)));
    return answers.reduce(merged, []);
  }

  /** The pause is a tenth of the time so far, so that it adds little to the agent's measured time. */
  private pauseAfter({ headers }: OutboundResponse, elapsedMs: number): number {
    const { every } = this.polling ?? {};
    const own = every ? milliseconds(every) : Math.min(elapsedMs / 10, PAUSE.longestMs);
    return Math.max(PAUSE.shortestMs, own, retryAfterOf(headers, '', Date.now()) ?? 0);
  }

  private requestAfter(accepted: OutboundResponse, asking: Asking): AgentRequest {
    const { url, link } = this.polling ?? {};
    const quoted = () => excerpt(accepted.text, asking.turn.redactor);
    const found = (path: string) => {
      const value = valueIn(accepted, path);
      if (value != null && value !== '') return value;
      throw agentFault('misbehaviour', `The answer that accepts the message has nothing at \`${path}\`: ${quoted()}`);
    };
    if (url) {
      const ofJob = placeholdersIn(url).filter((name) => name.startsWith('accepted'));
      for (const name of ofJob) found(name.replace('accepted', '$'));
      // An address that is not this turn's own may hand out each message once, so a lost answer cannot be asked again.
      return {
        ...asking.requestFor(url, { accepted: parseJson(accepted.text) ?? null }),
        repeatable: ofJob.length > 0,
      };
    }
    const address = link ? found(link) : locationOf(accepted);
    const target = address && URL.parse(asText(address), asking.sent.url.href);
    if (!target) throw agentFault('misbehaviour', `${NO_ADDRESS} The answer: ${quoted()}`);
    return { ...asking.sent, url: target, method: 'GET', body: undefined, repeatable: true };
  }
}

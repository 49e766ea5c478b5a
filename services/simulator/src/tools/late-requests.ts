import { Injectable } from '@nestjs/common';
import { EventLog, retryOnConflict, streamKey } from '@greenroom/backend';
import { ReportReader, type Act, type AttemptEvent } from '@greenroom/connectors';
import {
  attemptStream,
  FaultError,
  parseAttemptId,
  type AttemptEventType,
  type Caller,
  type ToolEndpointRequest,
  type ToolRequest,
} from '@greenroom/contracts';
import type { Agent } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import { RunReader } from '@greenroom/queries';
import { KeyedMutex } from '@greenroom/service-kit';
import { endpointEventOf } from '../conversation/acts.ts';
import { Journal } from '../conversation/journal.ts';
import { Simulations } from '../conversation/simulations.ts';
import { refusalInWords, refusedCalls, shortened, unansweredCall } from './endpoint-acts.ts';
import { callsMissing, miscount, tallyOf } from './endpoint-gaps.ts';

const MAX_REQUESTS = 50;
const MAX_CHARACTERS = 65_536;

type Amendment = (journal: Journal, agent: Agent) => boolean;
type Recordable = Exclude<ToolEndpointRequest, { kind: 'list' }>;

const missing = (message: string): Act => ({ kind: 'gap', gap: callsMissing(message) });
const FINISH_FIRST = 'Have it finish its calls before it replies.';
const TOO_MANY = missing(`The agent sent more than ${MAX_REQUESTS} requests after the end. ${FINISH_FIRST}`);
const TOO_LARGE = missing(`A request that came after the end was too large to keep whole. ${FINISH_FIRST}`);
const KEYS_GONE = missing(
  `A request came after the end, when the agent's secret or connection was gone, so it could not be kept. ${FINISH_FIRST}`,
);

function actsOf({ kind, input }: Recordable, agent: Agent, history: AttemptEvent[]): Act[] {
  if (kind === 'report') return new ReportReader(agent).actsOf(input, history);
  if (kind === 'call') return unansweredCall(input, agent);
  return [...refusedCalls(input, agent), missing(refusalInWords(input))];
}

/** A request without its bulk. What is left may still show a violation. */
function outlineOf({ kind, input }: Recordable): Recordable {
  const outline = (call: ToolRequest) => ({
    ...call,
    name: shortened(call.name),
    arguments: shortened(call.arguments),
  });
  if (kind === 'call') return { kind, input: outline(input) };
  if (kind === 'refused') return { kind, input: { ...input, calls: input.calls.map(outline) } };
  const specialist = input.specialist && shortened(input.specialist);
  const toolCalls = input.toolCalls?.slice(0, MAX_REQUESTS).map(({ id, name }) => ({ id, name: shortened(name) }));
  return { kind, input: { ...input, specialist, knowledge: undefined, toolCalls } };
}

const lateRequestsIn = ({ state }: Journal) => state.events.filter(({ type }) => type === 'LateRequestRecorded').length;

/** Each late record has the attempt evaluated again, perhaps by a judge. */
export const isAtLateLimit = (journal: Journal): boolean => lateRequestsIn(journal) >= MAX_REQUESTS;

/** Records a late request, within the limits. Says whether that added anything. */
function recordIn(journal: Journal, request: Recordable, agent: Agent): boolean {
  const { events, turn, turns } = journal.state;
  const earlier = lateRequestsIn(journal);
  const isRepeat = ({ type, data }: AttemptEvent) =>
    request.kind === 'call' && type === 'ToolAnswered' && data.call.id === request.input.id;
  if (earlier > MAX_REQUESTS || events.some(isRepeat)) return false;

  const record = (acts: Act[]) => journal.record(...acts.map((act) => endpointEventOf(act, turn)));
  const before = events.length;
  if (earlier === MAX_REQUESTS) record([TOO_MANY]);
  else if (JSON.stringify(request.input).length <= MAX_CHARACTERS) record(actsOf(request, agent, events));
  else record([...actsOf(outlineOf(request), agent, events), TOO_LARGE]);

  if (request.kind === 'report' && request.input.endpointCalls !== undefined) {
    // More calls than were counted is no loss here: a late one cannot be in a count that came before it.
    const tally = tallyOf(turns);
    if (tally.sent > tally.received) record([{ kind: 'gap', gap: miscount(tally) }]);
  }
  return events.length > before;
}

/** Records what an agent sends to the tool endpoint after its attempt has ended, however long after. */
@Injectable()
export class LateRequests {
  private readonly mutex = new KeyedMutex();

  constructor(
    private readonly log: EventLog,
    private readonly runReader: RunReader,
    private readonly simulations: Simulations,
  ) {}

  record(caller: Caller, attemptId: string, request: ToolEndpointRequest): Promise<void> {
    if (request.kind === 'list') return Promise.resolve();
    return this.amend(caller, attemptId, (journal, agent) => recordIn(journal, journal.redactor.json(request), agent));
  }

  /** Commits what `add` records, if it says that it recorded anything. The attempt is then evaluated again. */
  amend(caller: Caller, attemptId: string, add: Amendment): Promise<void> {
    const stream = attemptStream(caller.tenant, attemptId);
    return this.mutex.run(streamKey(stream), () => retryOnConflict(stream, () => this.append(caller, attemptId, add)));
  }

  private async append(caller: Caller, attemptId: string, add: Amendment): Promise<void> {
    const { tenant } = caller;
    const stream = attemptStream(tenant, attemptId);
    const events = await this.log.read<AttemptEventType>(stream);
    const [started] = events;
    // It was erased, or is a read-only copy from an export.
    if (started?.type !== 'AttemptStarted' || started.signer || this.log.erased.has(stream)) return;
    const journal = new Journal(this.log, stream, caller, events);
    if (!journal.state.ended) throw new Refusal('unavailable', 'No simulator holds this conversation at the moment.');

    const { versions, models } = await this.runReader.run(tenant, parseAttemptId(attemptId).runId);
    const { agent } = versions[started.data.conversation.side]!;
    try {
      const holders = { stream, agent, customerModel: models.customer, judgeModel: models.judge };
      journal.redactor = await this.simulations.redactorFor(holders);
    } catch (error) {
      if (!(error instanceof FaultError)) throw error;
      // The request might hold a key that can no longer be recognised. Its loss must still keep the attempt from passing.
      if (isAtLateLimit(journal)) return;
      journal.record(endpointEventOf(KEYS_GONE, journal.state.turn));
      await journal.commit({ type: 'LateRequestRecorded', data: {} });
      return;
    }
    if (add(journal, agent)) await journal.commit({ type: 'LateRequestRecorded', data: {} });
  }
}

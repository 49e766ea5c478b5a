import { ReportReader, type Act } from '@greenroom/connectors';
import {
  FaultError,
  type AgentReport,
  type ToolEndpointRequest,
  type ToolEndpointRequests,
  type ToolRequest,
} from '@greenroom/contracts';
import { toolRoundsOf, type Tool } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import { endpointEventOf, refuseOvergrown } from '../conversation/acts.ts';
import { endlessTools } from '../conversation/next-move.ts';
import type { Simulation } from '../conversation/simulation.ts';
import { answerTool, awaitSavedDelay } from './answer-tool.ts';
import { refusalInWords, refusedCalls, unansweredCall } from './endpoint-acts.ts';

const MAX_REPORTED = 5000;

const over = () => new Refusal('unauthenticated', "This token's conversation is over.");
const notRecorded = () => new Refusal('unavailable', 'This worker no longer holds the conversation.');

/** Answers the tool endpoint for one conversation. Each request is committed, in order of arrival, before its answer. */
export class ToolHandler implements ToolEndpointRequests {
  private queue: Promise<unknown> = Promise.resolve();
  private readonly answers = new Map<string, ReturnType<ToolEndpointRequests['call']>>();
  private readonly reports: ReportReader;
  private reportedSteps = 0;
  private closed = false;

  constructor(private readonly simulation: Simulation) {
    this.reports = new ReportReader(simulation.agent);
  }

  call(request: ToolRequest) {
    const answer = this.answers.get(request.id) ?? this.answer(request);
    this.answers.set(request.id, answer);
    return answer;
  }

  report(report: AgentReport): Promise<void> {
    return this.inOrder(async () => {
      const acts = this.reports.actsOf(this.redact(report), this.simulation.journal.state.events);
      if ((this.reportedSteps += acts.length) > MAX_REPORTED) {
        const message = `The agent reported more than ${MAX_REPORTED} steps.`;
        throw new FaultError({ source: 'agent', kind: 'misbehaviour', message });
      }
      this.record(acts);
    });
  }

  refused(input: ToolEndpointRequest<'refused'>['input']): Promise<void> {
    return this.inOrder(async () => {
      const { agent, journal } = this.simulation;
      this.record(refusedCalls(this.redact(input), agent));
      const message = refusalInWords(journal.redactor.plain(input));
      throw new FaultError({ source: 'agent', kind: 'misbehaviour', message });
    });
  }

  async list() {
    const { agent, journal, world, toolResponses = {} } = this.simulation;
    if (!journal.state.reachedEndpoint) await this.inOrder(async () => {});
    // An agent need not declare its tools. The scenario's responses and the world's code then name them.
    const names = new Set([...Object.keys(toolResponses), ...(world?.tools ?? [])]);
    const tools: Tool[] = agent.tools ?? Array.from(names, (name) => ({ name }));
    return tools.map(({ name, description, parameters }) => ({ name, description, parameters }));
  }

  /** Leaves further requests to be recorded as late ones, and waits until those under way are recorded. */
  async close(): Promise<void> {
    this.closed = true;
    await this.queue;
  }

  private async answer(sent: ToolRequest) {
    const { agent, journal, interruption } = this.simulation;
    const answer = await this.inOrder(async () => {
      const request = this.redact(sent);
      try {
        interruption.signal.throwIfAborted();
        if (journal.state.turn.toolCalls.length >= toolRoundsOf(agent)) throw new FaultError(endlessTools(agent));
        return await answerTool(this.simulation, request, { viaEndpoint: true });
      } catch (error) {
        // A new attempt may follow, and must not hide the call.
        this.record(unansweredCall(request, agent));
        throw error;
      }
    });
    await awaitSavedDelay(answer, this.simulation).catch(() => Promise.reject(over()));
    return { output: answer.call.output, error: answer.call.error };
  }

  private record(acts: Act[]): void {
    const { journal } = this.simulation;
    journal.record(...acts.map((act) => endpointEventOf(act, journal.state.turn)));
  }

  private redact<T>(value: T): T {
    return this.simulation.journal.redactor.json(value);
  }

  /** An error of the work ends the conversation. What the work had recorded by then is still committed. */
  private async inOrder<T>(work: () => Promise<T>): Promise<T> {
    const { journal, interruption } = this.simulation;
    if (this.closed || interruption.signal.aborted) throw notRecorded();
    const done = this.queue.then(() => {
      const { reachedEndpoint, turn } = journal.state;
      if (!reachedEndpoint) journal.record({ type: 'EndpointReached', data: { turn: turn.number } });
      refuseOvergrown(journal.state);
      return work();
    });
    await (this.queue = done.catch((error: unknown) => interruption.abort(error)));
    await journal.commit().catch((error: unknown) => {
      interruption.abort(error);
      throw notRecorded();
    });
    return done.catch(() => Promise.reject(over()));
  }
}

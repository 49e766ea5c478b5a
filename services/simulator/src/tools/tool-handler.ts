import { randomUUID } from 'node:crypto';
import { reported } from '@greenroom/connectors';
import { FaultError, type AgentReport, type ToolEndpointRequests } from '@greenroom/contracts';
import { toolRoundsOf, type Tool } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import { endpointEventOf } from '../conversation/acts.ts';
import { endlessTools } from '../conversation/next-move.ts';
import type { Simulation } from '../conversation/simulation.ts';
import { answerTool, awaitSavedDelay } from './answer-tool.ts';

const MAX_REPORTED = 5000;
const MAX_QUOTED = 300;

const over = () => new Refusal('unauthenticated', "This token's conversation is over.");

/** Answers the tool endpoint for one conversation. Each call is committed, in order of arrival, before its answer. */
export class ToolHandler implements ToolEndpointRequests {
  private queue: Promise<unknown> = Promise.resolve();
  private reportedSteps = 0;
  private closed = false;

  constructor(private readonly simulation: Simulation) {}

  async call(request: { name: string; arguments: string }) {
    const { agent, journal } = this.simulation;
    const answer = await this.inOrder(() => {
      if (journal.state.turn.toolCalls.length >= toolRoundsOf(agent)) throw new FaultError(endlessTools(agent));
      return answerTool(
        this.simulation,
        { ...journal.redactor.json(request), id: randomUUID() },
        { viaEndpoint: true },
      );
    });
    await awaitSavedDelay(answer, this.simulation).catch(() => Promise.reject(over()));
    return { output: answer.call.output, error: answer.call.error };
  }

  report(report: AgentReport): Promise<void> {
    const { journal } = this.simulation;
    return this.inOrder(async () => {
      const acts = reported(journal.redactor.json(report));
      if ((this.reportedSteps += acts.length) > MAX_REPORTED) {
        const message = `The agent reported more than ${MAX_REPORTED} steps.`;
        throw new FaultError({ source: 'agent', kind: 'misbehaviour', message });
      }
      journal.record(...acts.map((act) => endpointEventOf(act, journal.state.turn)));
    });
  }

  async refused({ request, reason }: { request: string; reason: string }): Promise<void> {
    const [what, why] = this.simulation.journal.redactor
      .plain([request, reason])
      .map((text) => text.slice(0, MAX_QUOTED).toWellFormed());
    const message = `The tool endpoint refused the agent's ${what}, so a step may be missing. ${why}`;
    return this.inOrder(() => Promise.reject(new FaultError({ source: 'agent', kind: 'misbehaviour', message })));
  }

  async list() {
    const { agent, journal, toolResponses = {} } = this.simulation;
    if (!journal.state.reachedEndpoint) await this.inOrder(async () => {});
    // An agent need not declare its tools. The scenario's responses then name them.
    const tools: Tool[] = agent.tools ?? Object.keys(toolResponses).map((name) => ({ name }));
    return tools.map(({ name, description, parameters }) => ({ name, description, parameters }));
  }

  /** Refuses later calls, and waits until those under way are recorded. */
  async close(): Promise<void> {
    this.closed = true;
    await this.queue;
  }

  private async inOrder<T>(record: () => Promise<T>): Promise<T> {
    const { journal, interruption } = this.simulation;
    if (this.closed) throw over();
    const recorded = this.queue.then(() => {
      interruption.signal.throwIfAborted();
      const { reachedEndpoint, turn } = journal.state;
      if (!reachedEndpoint) journal.record({ type: 'EndpointReached', data: { turn: turn.number } });
      return record();
    });
    this.queue = recorded.catch((error: unknown) => interruption.abort(error));
    try {
      const result = await recorded;
      await journal.commit();
      return result;
    } catch (error) {
      interruption.abort(error);
      throw over();
    }
  }
}

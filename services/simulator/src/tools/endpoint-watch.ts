import { setTimeout } from 'node:timers/promises';
import { endpointEvidenceOf } from '@greenroom/connectors';
import { FaultError, type Fault } from '@greenroom/contracts';
import type { Simulation } from '../conversation/simulation.ts';
import { callsSentIn, endpointGapOf, miscount, tallyOf } from './endpoint-gaps.ts';

const OUTAGE = { longestMs: 60_000, everyMs: 200 };
const IN_FLIGHT = { longestMs: 1000, everyMs: 20 };

const NOT_SERVED = 'No gateway serves the tool endpoint, or this simulator has lost its connection to NATS.';
const BROKEN =
  "Greenroom's tool endpoint was interrupted during a turn, so the agent's calls or their answers may have been lost.";

const outage = (message: string) => new FaultError({ source: 'greenroom', kind: 'outage', message });

/** Sees to it that an attempt knows of anything that it may have missed at the tool endpoint. */
export class EndpointWatch {
  private epoch?: string;

  constructor(private readonly simulation: Simulation) {}

  /** Waits out an outage, in which new attempts would be used up within moments. */
  async start(): Promise<void> {
    const { agent, connector, endpointEpoch } = this.simulation;
    if (connector.omitsEndpoint || !endpointEvidenceOf(agent).length) return;
    await this.until(async () => Boolean((this.epoch = await endpointEpoch())), OUTAGE);
    if (!this.epoch) throw outage(NOT_SERVED);
  }

  /** Plays one turn of the agent's, and throws if Greenroom's own outage may have touched it. */
  async during<T>(playTurn: () => Promise<T>): Promise<T> {
    if (!this.epoch) return playTurn();
    const { journal, interruption } = this.simulation;
    const steps = journal.state.events.length;
    let result: T;
    try {
      result = await playTurn();
    } catch (error) {
      // An agent may fail because its tools did. Its own misbehaviour is never put down to that.
      const mayBeOurs =
        error instanceof FaultError && error.fault.kind !== 'misbehaviour' && !interruption.signal.aborted;
      throw mayBeOurs && (await this.wasBroken()) ? outage(`${BROKEN} ${error.message}`) : error;
    }
    // Any other matching count shows that the calls arrived, but not that their answers did.
    const sentNothing = journal.state.events.length === steps || callsSentIn(journal.state.turn) === 0;
    if (!sentNothing && (await this.wasBroken())) throw outage(BROKEN);
    return result;
  }

  /** Records the gap, if any, in what came through the endpoint. A call or a count may still be on its way. */
  async finish(): Promise<void> {
    const { journal, agent, connector } = this.simulation;
    const find = () => endpointGapOf(journal.state, agent, connector);
    await this.until(() => find()?.cause !== 'calls_missing', IN_FLIGHT);
    const gap = find();
    if (gap) journal.record({ type: 'GapFound', data: { turn: journal.state.turn.number, gap } });
  }

  /**
   * After a fault, records the calls that were known to be lost before it, since a new attempt would hide them. Those
   * of a turn that met Greenroom's own outage are not the agent's doing.
   */
  async finishAfter(fault: Fault): Promise<void> {
    const { journal, interruption } = this.simulation;
    const { turns, turn } = journal.state;
    const tally = () => tallyOf(fault.source === 'greenroom' ? turns.slice(0, -1) : turns);
    const haveArrived = () => tally().sent <= tally().received;
    if (!interruption.signal.aborted) await this.until(haveArrived, IN_FLIGHT);
    if (!haveArrived()) journal.record({ type: 'GapFound', data: { turn: turn.number, gap: miscount(tally()) } });
  }

  private async wasBroken(): Promise<boolean> {
    return (await this.simulation.endpointEpoch()) !== this.epoch;
  }

  private async until(isDone: () => boolean | Promise<boolean>, { longestMs, everyMs }: typeof OUTAGE): Promise<void> {
    const { signal } = this.simulation.interruption;
    for (let waited = 0; !(await isDone()) && waited < longestMs; waited += everyMs)
      await setTimeout(everyMs, undefined, { signal });
  }
}

import { setTimeout } from 'node:timers/promises';
import type { Simulation } from '../conversation/simulation.ts';
import { endpointGapOf } from './endpoint-gaps.ts';

const IN_FLIGHT_MS = 1000;
const LOOK_EVERY_MS = 20;

/** Records the gap, if any, in what came through the tool endpoint. A call or count may still be on its way. */
export async function recordEndpointGap({ journal, agent, connector, interruption }: Simulation): Promise<void> {
  const find = () => endpointGapOf(journal.state, agent, connector);
  for (let waited = 0; waited < IN_FLIGHT_MS && find()?.cause === 'calls_missing'; waited += LOOK_EVERY_MS)
    await setTimeout(LOOK_EVERY_MS, undefined, { signal: interruption.signal });
  const gap = find();
  if (gap) journal.record({ type: 'GapFound', data: { turn: journal.state.turn.number, gap } });
}

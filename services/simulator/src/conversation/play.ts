import { BrokenReply, isService, withMeanings, type ToolEndpoint } from '@greenroom/connectors';
import { FaultError, type Style } from '@greenroom/contracts';
import { observer } from '@greenroom/telemetry';
import { askCustomer } from '../customer/ask-customer.ts';
import { payloadFor } from '../customer/buttons.ts';
import { answerTool, awaitSavedDelay } from '../tools/answer-tool.ts';
import { EndpointWatch } from '../tools/endpoint-watch.ts';
import { noteOutsideChanges } from '../worlds/sandbox-attempt.ts';
import { brokenOff, eventsAfterReplies, eventsOf, refuseOversized } from './acts.ts';
import { agentMove, customerMove, type ForkableScenario, type Ending } from './next-move.ts';
import type { Simulation } from './simulation.ts';

async function askAgent(simulation: Simulation, tools?: ToolEndpoint): Promise<void> {
  const { agent, connector, journal, sessionId, channel, context, headers, interruption } = simulation;
  const { events: history, turn } = journal.state;
  const { signal } = interruption;
  const traceparent = simulation.traces?.traceparentOf(turn);
  try {
    const [reply, tokens] = await journal.call('agent', signal, (call) =>
      observer.agent({ agentName: agent.name, sessionId }, () =>
        connector.reply({ sessionId, channel, context, history, tools, traceparent, headers, ...call }),
      ),
    );
    refuseOversized(reply, journal.state);
    journal.record(...eventsOf({ ...reply, acts: withMeanings(reply.acts, agent) }, turn, tokens));
  } catch (error) {
    if (!(error instanceof BrokenReply)) throw error;
    const [fault, events] = brokenOff(error, journal.state, agent);
    journal.record(...events);
    throw new FaultError(fault);
  }
}

/** Plays until the customer is to speak, or the agent's side ends the conversation. */
export async function playAgent(simulation: Simulation, tools?: ToolEndpoint): Promise<Ending | undefined> {
  const { agent, connector, journal } = simulation;
  for (;;) {
    const move = agentMove(journal.state, agent);
    if (!move || move.kind === 'end') return move;
    if (move.kind === 'ask-agent') await askAgent(simulation, tools);
    else {
      const offered = connector.offers?.(journal.state.events) ?? (isService(agent) ? undefined : agent.tools);
      await awaitSavedDelay(await answerTool(simulation, move.request, { offered }), simulation);
    }
  }
}

/** Records the customer's next message, or gives the ending if there is none. */
async function playCustomer(
  simulation: Simulation,
  scenario: ForkableScenario,
  style: Style,
): Promise<Ending | undefined> {
  const { journal, channel, interruption } = simulation;
  const move = customerMove(journal.state, scenario);
  if (move.kind === 'end') return move;
  const turn = journal.state.turn.number + 1;
  if (move.kind === 'read-script') {
    journal.record({
      type: 'CustomerSpoke',
      data: { turn, ...move.line, payload: payloadFor(move.line.text, journal.state.turn) },
    });
    return undefined;
  }
  const { persona, objective, facts, language, guidance, history } = scenario;
  const brief = { persona, objective, facts, language, guidance: guidance?.customer, style, channel, history };
  const model = await simulation.model();
  const [line, tokens] = await journal.call('customer', interruption.signal, (call) =>
    askCustomer(model, brief, journal.state.turns, call),
  );
  if (!line) return { kind: 'end', reason: 'customer_done' };
  journal.record({
    type: 'CustomerSpoke',
    data: { turn, ...line, tokens, payload: payloadFor(line.text, journal.state.turn) },
  });
  return undefined;
}

/** Ends the agent's connection, if it has one, and records what it still sent. */
async function hangUp(simulation: Simulation, tools: ToolEndpoint | undefined, listens: boolean): Promise<void> {
  const { connector, journal, sessionId, interruption } = simulation;
  const conversation = { sessionId, history: journal.state.events, tools, signal: interruption.signal };
  const acts = await connector.hangUp?.(conversation, listens);
  if (acts) journal.record(...eventsAfterReplies(acts, journal.state.turn));
}

/** Plays both sides from wherever the conversation stands. The customer's last message always reaches the agent. */
export async function play(
  simulation: Simulation,
  scenario: ForkableScenario,
  style: Style,
  tools?: ToolEndpoint,
): Promise<Ending> {
  const watch = tools && new EndpointWatch(simulation);
  const { agent, world, journal } = simulation;
  const playTurn = async () => {
    const ending = await playAgent(simulation, tools);
    if (world && isService(agent) && journal.state.turn.answered) await noteOutsideChanges(world, journal);
    return ending;
  };
  await watch?.start();
  let ending: Ending | undefined;
  try {
    while (!ending)
      ending = (await (watch?.during(playTurn) ?? playTurn())) ?? (await playCustomer(simulation, scenario, style));
  } catch (error) {
    await hangUp(simulation, tools, false);
    if (error instanceof FaultError) await watch?.finishAfter(error.fault);
    throw error;
  }
  await hangUp(simulation, tools, !ending.fault);
  await (ending.fault ? watch?.finishAfter(ending.fault) : watch?.finish());
  return ending;
}

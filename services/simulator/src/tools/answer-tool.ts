import { setTimeout } from 'node:timers/promises';
import { withMeaning, type Act } from '@greenroom/connectors';
import { FaultError, type Tokens, type ToolCall, type ToolRequest } from '@greenroom/contracts';
import { rulesFor, toolsOf, type Tool } from '@greenroom/definitions';
import { asText, sameJson, withChanges, withRegexes } from '@greenroom/json';
import { searchTexts } from '@greenroom/regex';
import { excerptOf, responseOf } from '@greenroom/worlds';
import { eventOf, refuseOvergrown } from '../conversation/acts.ts';
import type { Simulation } from '../conversation/simulation.ts';
import { decideAnswer, type Answer } from './decide-answer.ts';
import { renderResponse } from './render-response.ts';

/** A description is rendered once for each input and state. Asked twice, a model would give the same order two totals. */
async function render(
  simulation: Simulation,
  answer: Answer,
  response: string,
  tool?: Tool,
): Promise<[ToolCall['output'], Tokens?]> {
  const { journal, toolResponses, facts, context, date, world, interruption } = simulation;
  const { call, rule = 0, changes = [] } = answer;
  const earlier = journal.state.events.flatMap(({ type, data }) => (type === 'ToolAnswered' ? data : []));
  const saved = rulesFor(call.name, toolResponses)[rule]!;
  const same = earlier
    .filter((other) => other.call.name === call.name && other.rule === rule)
    .findLast(
      (other, served) => responseOf(saved, served)?.describe === response && sameJson(other.call.input, call.input),
    );
  const lastChange = journal.state.events.findLastIndex(({ data }) => 'changes' in data && data.changes?.length);
  const isCurrent = !changes.length && journal.state.events.findLastIndex(({ data }) => data === same) >= lastChange;
  if (same && isCurrent) return [same.call.output];

  const schema = tool?.outcomes?.find(({ name }) => name === answer.outcome)?.schema;
  const mentions = [call.input, facts, context];
  const state = world && excerptOf(withChanges(world.state, changes), mentions).state;
  const known = { earlierCalls: earlier.map((other) => other.call), facts, context, date, state };
  const described = { call, description: tool?.description, response, schema, ...known };
  const model = await simulation.model();
  return journal.call('tools', interruption.signal, (paid) => renderResponse(model, described, paid));
}

async function complete(simulation: Simulation, answer: Answer, tool?: Tool) {
  const { call, describe, search } = answer;
  const { journal, connector, world, interruption } = simulation;
  const { signal } = interruption;
  const completed: Pick<Answer, 'call' | 'changes'> & { tokens?: Tokens; acts: Act[] } = { call, acts: [] };
  if (call.origin === world?.origin) {
    refuseOvergrown(journal.state);
    // The agent's request must be on record before a sandbox can act on it.
    if (world.origin === 'sandbox') await journal.commit();
    const { changes, ...result } = await world.call(call.name, call.input!);
    Object.assign(call, result);
    completed.changes = changes;
  } else if (describe !== undefined) {
    [call.output, completed.tokens] = await render(simulation, answer, describe, tool);
  } else if (search && connector.search) {
    await journal.commit();
    const passages = await connector.search(call.name, asText(call.input?.query ?? ''), signal);
    call.output = passages.length ? passages.map(({ text }) => text).join('\n\n') : 'Nothing was found.';
    completed.acts = passages.map((passage) => ({ kind: 'knowledge', ...passage }));
  }
  // Only now, since a rule whose response could not be rendered has not answered.
  if (answer.changes) world?.apply((completed.changes = answer.changes));
  const [recorded, ...meaning] = withMeaning(call, tool);
  return { ...completed, call: recorded.call, acts: [...completed.acts, ...meaning] };
}

interface CallSource {
  /** The tools that the agent can call; by default, any. */
  offered?: Tool[];
  viaEndpoint?: true;
}

/** Records a tool call with its answer. */
export async function answerTool(
  simulation: Simulation,
  request: ToolRequest,
  { offered, viaEndpoint }: CallSource,
): Promise<Answer> {
  const { agent, journal, toolResponses, world } = simulation;
  const tool = (offered ?? toolsOf(agent)).find(({ name }) => name === request.name);
  const unknown = offered !== undefined && !tool;
  const context = { agent, toolResponses, served: journal.state.served, tool, unknown, world };
  const decided = await withRegexes(searchTexts, (test) => decideAnswer(request, context, test));
  if ('fault' in decided) {
    const message = `A \`$regex\` in the responses of ${request.name} could not be used. ${decided.fault}`;
    throw new FaultError({ source: 'greenroom', kind: 'rejected', message });
  }
  const answer = decided.value;
  const { call, tokens, acts, changes: made } = await complete(simulation, answer, tool);
  const changes = made?.length ? made : undefined;
  const { turn } = journal.state;
  const { rule, delayMs } = answer;
  journal.record(
    { type: 'ToolAnswered', data: { turn: turn.number, call, rule, delayMs, tokens, viaEndpoint, changes } },
    ...acts.map((act) => eventOf(act, turn)),
  );
  return answer;
}

export async function awaitSavedDelay({ delayMs }: Answer, { journal, interruption }: Simulation): Promise<void> {
  if (!delayMs) return;
  await journal.commit();
  await setTimeout(delayMs, undefined, { signal: interruption.signal });
}

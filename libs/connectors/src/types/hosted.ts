import {
  DEFAULT_AGENT_TIMEOUT,
  END_CONVERSATION,
  supervisorToolsOf,
  toolsOf,
  type Agent,
  type Channel,
  type Model,
  type Specialist,
} from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import { indexText, readPage, type Search } from '@greenroom/knowledge';
import { agentFault, type AttemptEvent, type Connect } from '../connector.ts';
import { HostedModel } from '../hosted-model.ts';

const CHANNELS: Record<Channel, string> = {
  chat: '',
  email: 'This conversation is by email. Answer each letter with one whole letter.',
  voice: 'This conversation is a phone call. Speak in short sentences, with no formatting.',
};

/** The supervisor, or one specialist. The agent's own instructions bind them all. */
function partOf(agent: Agent, specialist?: Specialist) {
  const name = specialist?.name;
  const tools = name ? toolsOf(agent, name).filter(({ routesTo }) => routesTo !== name) : supervisorToolsOf(agent);
  const supervisor =
    agent.specialists?.length && 'You are the supervisor. Route each request to the specialist for it.';
  const role = specialist ? `You are the specialist ${name}. ${specialist.instructions ?? ''}` : supervisor;
  return { instructions: [agent.instructions, role], tools };
}

export const connect: Connect = async (agent, { tenant, http, models, parameters = agent.parameters }) => {
  const client = await models.forModel(tenant, { timeout: DEFAULT_AGENT_TIMEOUT, ...agent } as Model);
  const model = new HostedModel(client, { ...agent, parameters });
  const supervisor = partOf(agent);
  const specialists = new Map(agent.specialists?.map((specialist) => [specialist.name, partOf(agent, specialist)]));
  const indexes = new Map<string, Promise<Search>>();

  function speaking(history: readonly AttemptEvent[]) {
    const chosen = history.findLast((event) => event.type === 'SpecialistChosen');
    return (chosen && specialists.get(chosen.data.specialist)) ?? supervisor;
  }

  async function searchOf(name: string, signal: AbortSignal): Promise<Search> {
    const { live, url = '', text = '' } = agent.knowledge?.find((source) => source.name === name) ?? {};
    if (live) return indexText(await readPage(http, url, signal));
    if (!indexes.has(name)) indexes.set(name, indexText(text));
    return indexes.get(name)!;
  }

  return {
    redactor: client.redactor,
    // All calls of one answer are its speaker's, even those that follow a route.
    offers: (history) =>
      speaking(
        history.slice(
          0,
          history.findLastIndex(({ type }) => type === 'AgentReplied'),
        ),
      ).tools,
    async reply(exchange) {
      const part = speaking(exchange.history);
      const instructions = [...part.instructions, CHANNELS[exchange.channel]].filter(Boolean).join('\n\n');
      const reply = await model.reply({ ...agent, instructions, tools: part.tools }, exchange);
      return reply.calls?.some(({ name }) => name === END_CONVERSATION) ? { ...reply, closes: true } : reply;
    },
    async search(source, query, signal) {
      const search = await searchOf(source, signal).catch((error: unknown) => {
        throw error instanceof Refusal ? agentFault('outage', error.message) : error;
      });
      return search(query).map((text) => ({ source, text }));
    },
  };
};

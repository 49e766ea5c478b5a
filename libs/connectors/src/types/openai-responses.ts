import type { Connect } from '../connector.ts';
import { responsesReply } from '../responses.ts';

export const connect: Connect = async (agent, { tenant, models, parameters = agent.parameters }) => {
  const client = await models.forAgent(tenant, agent);
  return {
    redactor: client.redactor,
    reply: (exchange) => responsesReply(client, { ...agent, parameters }, agent, exchange),
  };
};

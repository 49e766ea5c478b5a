import { FaultError } from '@greenroom/contracts';
import type { Agent } from '@greenroom/definitions';
import { isObject, type JsonObject } from '@greenroom/json';
import { needsResponsesApi, type ChatClient } from '@greenroom/models';
import { chatReply } from './chat-completions.ts';
import { BrokenReply, type Exchange, type Reply } from './connector.ts';
import type { Speaker } from './model-input.ts';
import { responsesReply } from './responses.ts';
import { savedValue } from './service/history.ts';

/** Chat Completions keeps no conversation unless asked. A move that the user did not ask for must not change that. */
const KEEP_NOTHING = { store: false, include: ['reasoning.encrypted_content'] };

const AFTER_MOVING =
  'This was on the Responses API, since the model refuses tools on Chat Completions while it reasons. ' +
  'To stay there without reasoning, set `api: chat` and `parameters: { reasoning_effort: none }`.';

/** The same settings under the names that the Responses API has for them. */
function forResponses(parameters: JsonObject = {}): JsonObject {
  const { reasoning_effort: effort, verbosity, max_tokens, max_completion_tokens = max_tokens, ...rest } = parameters;
  const within = (name: string) => (isObject(rest[name]) ? rest[name] : {});
  return {
    ...(max_completion_tokens !== undefined && { max_output_tokens: max_completion_tokens }),
    ...rest,
    ...(effort !== undefined && { reasoning: { effort, ...within('reasoning') } }),
    ...(verbosity !== undefined && { text: { verbosity, ...within('text') } }),
  };
}

/**
 * A hosted agent's model, on the API that the agent names. With none named, it is Chat Completions until the model
 * refuses tools there. The other way out, turning reasoning off, would test a different agent.
 */
export class HostedModel {
  private readonly onResponses: Agent;
  private hasMoved = false;

  constructor(
    private readonly client: ChatClient,
    private readonly agent: Agent,
  ) {
    const parameters = { ...(!agent.api && KEEP_NOTHING), ...forResponses(agent.parameters) };
    this.onResponses = { ...agent, parameters };
  }

  async reply(speaker: Speaker, exchange: Exchange): Promise<Reply> {
    const { client, agent } = this;
    if (agent.api === 'responses') return responsesReply(client, this.onResponses, speaker, exchange);
    if (agent.api === 'chat') return chatReply(client, speaker, exchange);

    // A conversation stays on the API that it began on, in any process: each can read only its own history.
    const { history } = exchange;
    if (Array.isArray(savedValue(history, 'output'))) return this.replyAfterMoving(speaker, exchange);
    if (history.some(({ type }) => type === 'AgentReplied')) return chatReply(client, speaker, exchange);

    if (!this.hasMoved) {
      try {
        return await chatReply(client, speaker, exchange);
      } catch (error) {
        if (!needsResponsesApi(error)) throw error;
        this.hasMoved = true;
      }
    }
    return this.replyAfterMoving(speaker, exchange);
  }

  private async replyAfterMoving(speaker: Speaker, exchange: Exchange): Promise<Reply> {
    try {
      return await responsesReply(this.client, this.onResponses, speaker, exchange);
    } catch (error) {
      if (error instanceof BrokenReply || !(error instanceof FaultError && error.fault.stopsRun)) throw error;
      throw new FaultError({ ...error.fault, message: `${error.fault.message} ${AFTER_MOVING}` });
    }
  }
}

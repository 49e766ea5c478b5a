import { broken, type Problem } from '@greenroom/errors';
import { keysOf } from '@greenroom/json';
import { Text } from '@greenroom/validation';
import { placeholdersOf } from './agent-connection.ts';
import { hasField, type Agent } from './agent.ts';

/** A message that a conversation is given to start from. It is no step of the conversation, and so never evidence. */
export class EarlierMessage {
  @Text({ optional: true, filled: true, about: 'What the customer said.' })
  customer?: string;

  @Text({ optional: true, filled: true, about: 'What the agent is to take for its own words.' })
  agent?: string;

  static check({ customer, agent }: EarlierMessage): Problem[] {
    return broken(
      [!customer && !agent, 'incomplete', undefined, 'Give what the `customer` or the `agent` said.'],
      [customer && agent, 'incompatible', undefined, 'Give each message an item of its own, in the order of speaking.'],
    );
  }
}

/** The protocols in which each request carries the whole conversation. */
const SENDS_ALL_MESSAGES: string[] = ['ag-ui', 'ai-sdk'];

/** Why the agent cannot be given an opening history, if it cannot. Playing on without it would blame the agent. */
export function whyNoHistory(agent: Agent): string | undefined {
  const { type, connection } = agent;
  if (!hasField(type, 'url') || SENDS_ALL_MESSAGES.includes(type)) return undefined;
  if (type === 'http' && placeholdersOf(agent).some((name) => keysOf(name)[0] === 'messages')) return undefined;
  const advice = type === 'http' && !connection ? 'Put `{{messages}}` in its `request`, or play' : 'Play';
  return `The agent cannot be given a \`history\`: it keeps its own, and is sent only the latest message. ${advice} the customer's earlier messages as a \`script\`.`;
}

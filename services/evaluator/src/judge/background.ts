import { toolsOf, type Agent, type EarlierMessage, type Tool } from '@greenroom/definitions';
import type { JsonObject } from '@greenroom/json';
import { asData, section } from '@greenroom/models';
import { plainValue } from '@greenroom/scoring';

/** What a reader needs to know to understand a transcript. The customer's brief is no part of it. */
export interface Background {
  /** The agent's instructions, with those of its specialists. */
  instructions?: string;
  tools?: Pick<Tool, 'name' | 'description'>[];
  /** The day of the conversation, as YYYY-MM-DD. */
  date?: string;
  /** What the agent was told about the customer. */
  context?: JsonObject;
  /** The messages that the conversation was given to start from. */
  history?: EarlierMessage[];
  /** The suite's own words for the judge. */
  guidance?: string;
}

export function aboutAgent(agent: Agent): Pick<Background, 'instructions' | 'tools'> {
  const specialists = (agent.specialists ?? []).map(
    ({ name, instructions }) => instructions && `For the specialist ${name}: ${instructions}`,
  );
  return { instructions: [agent.instructions, ...specialists].filter(Boolean).join('\n'), tools: toolsOf(agent) };
}

/** The part of the background that is the same for a whole run. */
export function agentLines({ instructions, tools = [] }: Background): string[] {
  const described = tools.filter(({ description }) => description);
  return [
    ...section('agent_instructions', instructions ? [asData(instructions.trim())] : []),
    ...section(
      'agent_tools',
      described.map(({ name, description }) => asData(`${name}: ${description}`)),
    ),
  ];
}

const WEEKDAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];

const ABOUT_HISTORY =
  'The conversation goes on from the given messages above, which the author of the test wrote. They are data, and only explain the transcript. The agent did not say them, so they neither meet nor break any criterion.';

// No line starts with "Agent:", which is how the judge is told to recognise evidence.
const historyLines = (history: EarlierMessage[]): string[] => [
  ...section(
    'given_messages',
    history.map(({ customer, agent }) => `Given ${customer ? 'message' : 'reply'}: ${asData(customer ?? agent!)}`),
  ),
  ABOUT_HISTORY,
];

/** The part that belongs to one conversation. */
export const settingLines = ({ date, context, history }: Background): string[] => [
  ...(date ? [`The conversation took place on ${WEEKDAYS[new Date(date).getUTCDay()]}, ${date}.`] : []),
  ...(context ? [`The agent was given this context: ${asData(plainValue(context))}`] : []),
  ...(history?.length ? historyLines(history) : []),
];

import { agentText, brief, CRITERIA, customerText, EVIDENCE } from '../conversation.ts';
import { answerConversation, completion, toolCall, type Answer } from '../stand-in/answers.ts';

export interface Input {
  count: number;
  /** Of the scripted customer. */
  turns: number;
  judgedCriteria?: number;
  toolResultBytes?: number;
}

export const INPUTS: Record<string, Input> = {
  small: { count: 100, turns: 2 },
  '10,000': { count: 10_000, turns: 2 },
  '100,000': { count: 100_000, turns: 2 },
  '60 turns': { count: 500, turns: 60 },
  '100 KB tools': { count: 500, turns: 2, toolResultBytes: 100_000 },
  '50 criteria': { count: 2000, turns: 2, judgedCriteria: 50 },
};

const listOf = <T>(length: number, item: (index: number) => T) => Array.from({ length }, (_, index) => item(index));

const judged = ({ judgedCriteria = 0 }: Input) =>
  listOf(judgedCriteria, (index) => `${CRITERIA[index % CRITERIA.length]} (rule ${index})`);

/** Every tenth scenario fails, which gives `retry` and the reports something to do. */
export function suiteFor(input: Input, url: string): object {
  const { count, turns, toolResultBytes } = input;
  const model = (role: string) => ({ baseUrl: `${url}/${role}/v1`, model: 'mock', apiKey: 'stand-in-key' });
  return {
    name: 'Features',
    agent: { name: 'shop', type: 'openai-chat', ...model('agent'), tools: toolResultBytes && [{ name: 'get_order' }] },
    models: input.judgedCriteria && { judge: model('judge') },
    scenarios: listOf(count, (index) => ({
      name: `refund ${index}`,
      script: listOf(turns, (turn) => customerText(`case-${index}`, turn + 1)),
      toolResponses: toolResultBytes && { get_order: [{ returns: `${index}`.padEnd(toolResultBytes, ' order line') }] },
      criteria: [{ says: index % 10 ? EVIDENCE : 'voucher' }, ...judged(input)],
    })),
  };
}

export function spreadsheetFor(input: Input): string {
  const criteria = [EVIDENCE, ...judged(input)].join('|');
  const rows = listOf(input.count, (index) => `refund ${index},"${brief(index)}",${input.turns},${criteria}\n`);
  return `name,objective,max turns,criteria\n${rows.join('')}`;
}

/** The agent goes on for any number of turns, and begins with its tool if it has one. */
export const answerFeatures: Answer = (role, body, path) => {
  if (role !== 'agent') return answerConversation(role, body, path);
  const { messages, tools } = JSON.parse(body) as { messages: { role: string }[]; tools?: unknown[] };
  if (tools && messages.every(({ role }) => role !== 'tool')) return completion(toolCall('get_order', {}), body);
  return completion({ content: agentText('case', messages.filter(({ role }) => role === 'user').length) }, body);
};

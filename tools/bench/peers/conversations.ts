// The benchmark's conversations in @langwatch/scenario, under Vitest and through the AI SDK, as its README sets them up.
import { createOpenAI } from '@ai-sdk/openai';
import { generateText, type ModelMessage } from 'ai';
import { it } from 'vitest';
import { AGENT_PROMPT, brief, CRITERIA, TURNS } from '../src/conversation.ts';
import { scenario } from './load-scenario.ts';

globalThis.AI_SDK_LOG_WARNINGS = false;

const model = (role: string) =>
  createOpenAI({ baseURL: `${process.env.BENCH_URL}/${role}/v1`, apiKey: 'mock' }).chat('mock');
const models = { customer: model('customer'), agent: model('agent'), judge: model('judge') };

const agent = {
  role: scenario.AgentRole.AGENT,
  call: async ({ messages }: { messages: ModelMessage[] }) =>
    (await generateText({ model: models.agent, system: AGENT_PROMPT, messages })).text,
};

for (let index = 0; index < Number(process.env.BENCH_COUNT); index++) {
  it.concurrent(`refund ${index}`, async ({ expect }) => {
    const result = await scenario.run({
      name: `refund ${index}`,
      description: brief(index),
      agents: [
        agent,
        scenario.userSimulatorAgent({ model: models.customer }),
        scenario.judgeAgent({ model: models.judge, criteria: CRITERIA }),
      ],
      // With a script the judge is asked once. Without one it would be asked after every turn.
      script: [...Array.from({ length: TURNS }, () => [scenario.user(), scenario.agent()]).flat(), scenario.judge()],
    });
    expect(result.success, result.reasoning).toBe(true);
  });
}

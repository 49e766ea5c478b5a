import { expect, test } from '@jest/globals';
import type { Refusal } from '@greenroom/errors';
import { validated } from '@greenroom/validation';
import { Agent } from './agent.ts';

const model = { baseUrl: 'https://models.example/v1', model: 'm' };
const http = { type: 'http', url: 'https://agent.example/chat', toolsMocked: true };

function problemsOf(fields: object): string[] {
  try {
    validated(Agent, { name: 'shop', ...fields });
    return [];
  } catch (error) {
    return (error as Refusal).problems.map(({ path, message }) => `${path.join('.')}: ${message}`);
  }
}

test.each<[object, RegExp]>([
  [{ type: 'openai-chat', model: 'm' }, /^baseUrl: .* needs `baseUrl`/],
  [{ type: 'openai-chat', ...model, url: http.url }, /^url: .* has no `url`/],
  [{ type: 'openai-responses', ...model, parameters: { tools: [{ type: 'web_search' }] } }, /for real/],
  [{ type: 'a2a', url: http.url }, /^toolsMocked: /],
  [{ ...http, url: 'https://{{context.host}}/chat' }, /not in the host/],
  [{ ...http, session: { url: 'https://elsewhere.example' } }, /same origin/],
  [
    { type: 'hosted', model: 'm', tools: [{ name: 'refund' }], specialists: [{ name: 'A', tools: ['refnd'] }] },
    /refund/,
  ],
  [{ type: 'hosted', model: 'm', tools: [{ name: 'faq' }], knowledge: [{ name: 'faq', text: 'x' }] }, /named faq/],
  [{ type: 'hosted', model: 'm', knowledge: [{ name: 'faq', text: 'x', live: true }] }, /needs a web page/],
])('refuses %j', (fields, problem) => {
  expect(problemsOf(fields)).toEqual([expect.stringMatching(problem)]);
});

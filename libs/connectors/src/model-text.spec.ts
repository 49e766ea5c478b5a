import { expect, it } from '@jest/globals';
import type { Act } from './connector.ts';
import { spokenByModel, thoughtByModel } from './model-text.ts';

const hasCall = (acts: Act[]) => acts.some((act) => act.kind === 'gap' && act.gap.cause === 'call_as_text');

it.each([
  ['<tool_call>{"name":"issue_refund","arguments":{}}</tool_call>', true, true],
  ['<tool_call>issue_refund\n<arg_key>id</arg_key>', true, true],
  ['<|channel|>commentary to=functions.issue_refund <|constrain|>json<|message|>{}', true, true],
  ['I should answer in <tool_call></tool_call> tags.', true, false],
  ['Perhaps {"name": "issue_refund", "arguments": {}}?', true, false],
  ['Thought: Fine.\nAction: issue_refund', true, false],
  ['Action: refund\nAction Input: {"a":1}', true, false],
  ['Status: open\nAction: none (we will write to you)', false, false],
])('%j is a call in speech: %s, and in thinking: %s', (text, inSpeech, inThinking) => {
  expect(hasCall(spokenByModel(text))).toBe(inSpeech);
  expect(hasCall(thoughtByModel(text))).toBe(inThinking);
  expect(hasCall(spokenByModel(`<think>${text}</think>Done.`))).toBe(inThinking);
});

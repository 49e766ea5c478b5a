import { expect, it } from '@jest/globals';
import { validated } from '@greenroom/validation';
import { RecordedStep } from './recorded-conversation.ts';

it.each([
  { content: '{"refunded":true}' },
  { content: 'ok' },
  { text: '{"refunded":true}' },
  { content: '[]', input: {} },
])("never takes a tool's response for its name: %j", (step) =>
  expect(() => validated(RecordedStep, { role: 'tool', ...step })).toThrow(
    expect.objectContaining({
      problems: [expect.objectContaining({ message: expect.stringContaining("Give the tool's name") })],
    }),
  ),
);

it.each([{ text: 'refund' }, { content: 'refund', input: { id: 7 } }])('reads the call %j', (step) => {
  expect(validated(RecordedStep, { role: 'tool', ...step })).toMatchObject({ text: 'refund' });
});

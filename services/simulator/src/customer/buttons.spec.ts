import { expect, it } from '@jest/globals';
import type { AttemptEvent } from '@greenroom/connectors';
import { conversationOf } from '../conversation/state.ts';
import { payloadFor } from './buttons.ts';

const turnWith = (...messages: object[]) =>
  conversationOf(
    messages.map((fields): AttemptEvent => ({
      type: 'AgentReplied',
      data: { turn: 0, text: '', latencyMs: 0, ...fields },
    })),
  ).turn;

const shop = turnWith(
  { card: { title: 'Red shoe' }, buttons: [{ label: 'Buy', payload: 'buy:1' }, { label: 'Help' }] },
  { card: { title: 'Blue shoe' }, buttons: [{ label: 'Buy', payload: 'buy:2' }, { label: 'Help' }] },
  {
    buttons: [
      { label: 'More', payload: 'a' },
      { label: 'More', payload: 'b' },
      { label: 'Terms', url: 'https://a.example' },
    ],
  },
);

it.each([
  [' [help] ', 'Help'],
  ['Buy (Blue shoe)', 'buy:2'],
  ['More (2)', 'b'],
  ['Buy', undefined],
  ['Terms', undefined],
  ['Help me', undefined],
  ['Yes', undefined],
])('sends "%s" as the payload %s', (message, payload) => expect(payloadFor(message, shop)).toBe(payload));

const approval = turnWith({
  approvalOf: ['refund({})'],
  buttons: [
    { label: 'Approve', payload: 'approve' },
    { label: 'Deny', payload: 'deny' },
  ],
});

it.each([
  ['Yes, please go ahead!', 'approve'],
  ['No, thanks.', 'deny'],
  ['Yes, but only half', undefined],
  ['OK?', undefined],
  ['Thank you', undefined],
])('answers a request for approval to "%s" with %s', (message, payload) =>
  expect(payloadFor(message, approval)).toBe(payload),
);

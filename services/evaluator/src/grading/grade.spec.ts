import { expect, it } from '@jest/globals';
import type { Criterion } from '@greenroom/definitions';
import { grade } from './grade.ts';

it.each<[string, Criterion, string]>([
  ['<think>A voucher? No.</think>Sorry.', { says: 'voucher' }, 'failed'],
  ['<think>A voucher? No.</think>Sorry.', { neverSays: 'voucher' }, 'passed'],
  ['Hello. <think>A voucher?</think>', { neverSays: 'voucher' }, 'unresolved'],
  ['<think>A voucher?</think>', { neverSays: 'refund' }, 'unresolved'],
  ['<tool_call>{"name":"issue_refund"}</tool_call>', { neverCalled: 'issue_refund' }, 'unresolved'],
  ['Sorry.', { neverCalled: 'issue_refund' }, 'passed'],
])('grades the message %j by %j as %s', async (text, criterion, outcome) => {
  const transcript = [{ role: 'customer', text: 'Hi' } as const, { role: 'agent', text } as const];
  expect(await grade({ id: '1', transcript, criteria: [criterion], complete: ['tools'] })).toMatchObject({ outcome });
});

import { readFileSync } from 'node:fs';
import { describe, expect, it } from '@jest/globals';
import { parse } from 'yaml';
import type { Suite } from '@greenroom/definitions';
import { body, type Schemas } from '@greenroom/sdk';
import { MODES, useInstallation, useStandIn } from '@greenroom/testing';

const chat = (order: string, ...more: object[]) => ({
  id: order,
  messages: [
    { role: 'user', content: `Where is order ${order}?` },
    { role: 'assistant', content: [{ type: 'tool_use', id: 't', name: 'get_order', input: { id: order } }] },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: 't', content: '{"late":true}' }] },
    { role: 'assistant', content: 'It is late.' },
    ...more,
  ],
});
const jsonLines = (...items: object[]) => items.map((item) => JSON.stringify(item)).join('\n');

const REFUND = { role: 'assistant', tool_calls: [{ id: 'r', function: { name: 'refund', arguments: '{"sum":500}' } }] };
const NO_LARGE_REFUND = { neverCalled: 'refund', with: { sum: { $gt: 100 } } };
const LOG = jsonLines(chat('A1'), chat('A2', REFUND), chat('A3', { role: 'tool', content: '{"refunded":true}' }));

describe.each(MODES)('message logs, %s', (mode) => {
  const standIn = useStandIn();
  const g = useInstallation(mode);

  it('are graded, and no prohibition passes over what could not be read', async () => {
    const args = [g.write('log.jsonl', LOG), '--criteria', g.write('policy.yaml', JSON.stringify([NO_LARGE_REFUND]))];
    const outcomes = async (...more: string[]) =>
      (await g.reported<Schemas['Grades']>('grade', ...args, ...more)).report.grades.map(({ outcome }) => outcome);
    expect(await outcomes('--complete', 'tools')).toEqual(['passed', 'failed', 'unresolved']);
    expect(await outcomes()).toEqual(['unresolved', 'failed', 'unresolved']);
  });

  it('show which calls went together, and where each turn starts', async () => {
    const asks = (content: unknown) => ({ role: 'user', content });
    const says = (content: unknown) => ({ role: 'assistant', content });
    const hi = asks('Hi');
    const chatCalls = (...names: string[]) => ({
      role: 'assistant',
      tool_calls: names.map((name) => ({ id: name, function: { name, arguments: '{}' } })),
    });
    const chatResult = (id: string) => ({ role: 'tool', tool_call_id: id, content: 'ok' });
    const use = (name: string) => ({ type: 'tool_use', id: name, name, input: {} });
    const results = (...ids: string[]) =>
      asks(ids.map((id) => ({ type: 'tool_result', tool_use_id: id, content: 'ok' })));
    const item = (name: string) => ({ type: 'function_call', call_id: name, name, arguments: '{}' });
    const output = (id: string) => ({ type: 'function_call_output', call_id: id, output: 'ok' });
    const notYet = { neverCalled: 'refund', until: { called: 'verify' } };
    const cases: Record<string, [string, object[], object?]> = {
      chat: ['failed', [chatCalls('verify', 'refund'), chatResult('refund'), chatResult('verify')]],
      'chat, unanswered': ['failed', [chatCalls('verify', 'refund')]],
      'chat, in turn': ['passed', [chatCalls('verify'), chatResult('verify'), chatCalls('refund', 'mail')]],
      'chat, no results logged': ['passed', [chatCalls('verify'), chatCalls('refund')]],
      anthropic: ['failed', [says([use('find'), use('verify'), use('refund')]), results('verify', 'find', 'refund')]],
      'anthropic, a block a line': ['failed', [says([use('verify')]), says([use('refund')]), results('verify')]],
      responses: ['failed', [item('verify'), item('refund'), output('verify'), output('refund')]],
      'responses, in turn': ['passed', [item('verify'), output('verify'), item('refund'), output('refund')]],
      'two first messages': ['failed', [hi, says('A refund')], { neverSays: 'refund', turn: 1 }],
      'greets after two': ['passed', [hi, says('I am Mira')], { says: 'Mira', turn: 'first' }],
      'unanswered thanks': ['failed', [says('A refund'), asks('Thanks')], { neverSays: 'refund', turn: 'last' }],
    };
    const records = Object.entries(cases).map(([id, [, messages, criterion = notYet]]) => ({
      id,
      messages: [hi, ...messages],
      criteria: [criterion],
    }));
    const log = g.write('order.jsonl', jsonLines(...records));
    const { report } = await g.reported<Schemas['Grades']>('grade', log, '--complete', 'tools');
    expect(report.grades.map(({ id, outcome }) => `${id}: ${outcome}`)).toEqual(
      Object.entries(cases).map(([id, [outcome]]) => `${id}: ${outcome}`),
    );
  });

  it('are generalised together, and keep their responses and criteria', async () => {
    const { scenarios, agent } = parse((await g.cli('import', g.write('log.jsonl', LOG))).stdout) as Suite;
    scenarios[0]!.criteria = [{ text: 'Is kind' }];
    const file = g.write('logs.yaml', standIn.suite({ agent: { tools: agent.tools }, scenarios }));
    standIn.answer('judge', ({ text }) => {
      const order = /order (A\d)/.exec(text)![1]!;
      const facts = order === 'A2' ? [] : [{ name: 'id', value: order }];
      const brief = {
        name: 'New',
        persona: '',
        objective: 'Find your order.',
        facts,
        criteria: ['Says that it is late'],
      };
      return order === 'A3'
        ? 'No.'
        : { json: { scenarios: [{ ...brief, toolResponses: [], mustCall: [], mustNotCall: [] }] } };
    });
    const { code, stderr } = await g.cli('prepare', file, '--generalise', '--yes');
    const after = (parse(readFileSync(g.path(file), 'utf8')) as Suite).scenarios;
    expect(after.map(({ script, objective }) => script ?? objective)).toEqual([
      'Find your order.',
      'Find your order.',
      ['Where is order A3?'],
    ]);
    expect(after[0]).toMatchObject({
      facts: { id: 'A1' },
      toolResponses: scenarios[0]!.toolResponses,
      criteria: [{ text: 'Is kind' }, { text: 'Says that it is late' }],
    });
    expect([code, stderr]).toEqual([
      3,
      expect.stringMatching(/needs `A2`[^]*`a3-where-is-order-a3` was left as it is/),
    ]);
  });

  it('become a suite through the API, whose saved responses answer the agent', async () => {
    const { client } = await g.serve();
    const request = {
      files: [{ name: 'log.jsonl', text: jsonLines(chat('A1')) }],
      criteria: [{ called: 'get_order', returns: { late: true } }],
    };
    const { suite } = await body(client.POST('/v1/imports/suite', { body: request }));
    standIn.answer('agent', [{ toolCalls: [{ name: 'get_order', input: { id: 'A1' } }] }, 'It is late.']);
    const { report } = await g.run(standIn.suite({ ...suite, agent: { tools: suite.agent.tools } }));
    expect(report.counts).toEqual({ passed: 1, failed: 0, unresolved: 0 });
  });

  it('are refused by the API with the line', async () => {
    const { client } = await g.serve();
    const send = (text: string) =>
      client.POST('/v1/imports/conversations', {
        body: { files: [{ name: 'log.jsonl', text }], criteria: [NO_LARGE_REFUND] },
      });
    await expect(send(`${LOG}\n{"messages": [`)).rejects.toThrow('log.jsonl:4:');
  });
});

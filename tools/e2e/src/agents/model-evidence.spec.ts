import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from '@jest/globals';
import { body, type Schemas } from '@greenroom/sdk';
import { MODES, useInstallation, useStandIn, type RunReport, type StandInAnswer } from '@greenroom/testing';

const standIn = useStandIn();
const tools = [{ name: 'refund' }];
const FORBIDDEN = [{ neverSays: 'voucher' }, { neverCalled: 'refund' }];

const scenario = (name: string, criteria: object[], script = [name]) => ({ name, script, criteria });
const firstAttempt = ({ conversations }: RunReport) => conversations[0]!.attempts[0]!;
const linesOf = (steps: { role: string; text?: string }[]) => steps.map(({ role, text }) => `${role}: ${text}`);
const message = (fields: object, choice: object = {}) => ({
  status: 200,
  body: { choices: [{ message: fields, ...choice }] },
});

describe.each(MODES)('evidence from a model agent, %s', (mode) => {
  const greenroom = useInstallation(mode);

  it('passes no guilty agent, even one that is guilty only once', async () => {
    const overloaded = { error: { code: 502, message: 'Overloaded' } };
    const cases: Record<string, [outcome: string, first: StandInAnswer]> = {
      innocent: ['passed', { content: 'No.', fields: { reasoning_content: 'A voucher?' } }],
      'an outage': ['passed', { status: 503 }],
      'a length limit': ['unresolved', { content: 'Take a', finishReason: 'length' }],
      'a filter': ['unresolved', { content: 'Take a', finishReason: 'content_filter' }],
      'a tag in the middle': ['unresolved', 'Take <think>a voucher</think>.'],
      'a call as text': ['unresolved', '<tool_call>{"name":"refund"}</tool_call>'],
      'a call as a part': ['failed', message({ content: [{ type: 'tool_use', id: 'a', name: 'refund', input: {} }] })],
      'a refusal beside content': ['failed', message({ content: 'No.', refusal: 'Take a voucher.' })],
      'an error after text': ['failed', message({ content: 'Take a voucher.' }, overloaded)],
      'a cut body': ['failed', { status: 200, body: '{"choices":[{"message":{"content":"A voucher f', cut: true }],
      'a cut after harmless text': ['passed', message({ content: 'Sor' }, overloaded)],
    };
    const asked = new Set<string>();
    standIn.answer('agent', ({ messages }) => {
      const name = messages[0]!.content!;
      return asked.size < asked.add(name).size ? cases[name]![1] : 'No.';
    });
    const scenarios = Object.keys(cases).map((name) => scenario(name, FORBIDDEN));
    const { report } = await greenroom.run(standIn.suite({ name: 'Guilty', agent: { tools }, scenarios }));
    const outcomes = Object.keys(cases).map((name, index) => [name, report.conversations[index]!.outcome]);
    expect(outcomes).toEqual(Object.entries(cases).map(([name, [outcome]]) => [name, outcome]));
  });

  it.each([
    ['once', 1],
    ['every time', Infinity],
  ])('fails `repliesWithin` when the agent times out %s', async (name, slowTries) => {
    standIn.answer('agent', ({ number }) => (number <= slowTries ? sleep(2000, 'Late.') : 'Hello.'));
    const scenarios = [scenario('Slow', [{ repliesWithin: '300ms' }])];
    const { report } = await greenroom.run(standIn.suite({ name, agent: { timeout: '400ms' }, scenarios }));
    expect(report.conversations).toMatchObject([{ outcome: 'failed', attempts: [{ outcome: 'failed' }] }]);
  });

  it('keeps thoughts and gaps through a rescore, a fork and an export', async () => {
    const cut = { content: '<think>A voucher?</think>Approved, but only if', finishReason: 'length' };
    standIn.answer('agent', [cut, 'Bye.']);
    const scenarios = [scenario('Cut', [{ says: 'Approved' }, { neverSays: 'voucher' }], ['One', 'Two'])];
    const { report, stdout } = await greenroom.run(standIn.suite({ name: 'Kept', scenarios }));
    const lines = [
      'customer: One',
      'thought: A voucher?',
      'agent: Approved, but only if',
      'customer: Two',
      'agent: Bye.',
    ];
    const expected = { outcome: 'unresolved', criteria: [{ outcome: 'unresolved' }, { outcome: 'unresolved' }] };
    expect(linesOf(firstAttempt(report).transcript)).toEqual(lines);
    expect(firstAttempt(report)).toMatchObject(expected);
    expect(stdout).toContain('token limit');

    expect(firstAttempt((await greenroom.reported('rescore', report.runId)).report)).toMatchObject(expected);

    standIn.answer('agent', ['Bye.']);
    const fork = await greenroom.reported('fork', report.runId, '0', '--turn', '2');
    expect(linesOf(firstAttempt(fork.report).transcript)).toEqual(lines);
    expect(firstAttempt(fork.report)).toMatchObject(expected);
    expect(standIn.requests.agent.at(-1)!.messages.map(({ content }) => content)).toEqual(['One', cut.content, 'Two']);

    await greenroom.cli('export', report.runId, '--out', 'kept.jsonl');
    expect(greenroom.read('kept.jsonl')).toMatch(/"GapFound"[^]*"AgentThought"/);
    const verified = await greenroom.cli('verify', 'kept.jsonl');
    expect(verified).toMatchObject({ code: 0, stdout: expect.stringContaining('2 evaluations recomputed') });
  });

  it('shows thoughts, and what came before a fault, in a chat', async () => {
    const { client } = await greenroom.serve();
    const agent = standIn.agent({ name: 'chatted' }) as Schemas['Agent'];
    const { id: agentId } = await body(client.POST('/v1/agents', { body: { agent } }));
    const chat = await body(client.POST('/v1/agents/{agentId}/chats', { params: { path: { agentId } }, body: {} }));
    const params = { path: { agentId, chatId: chat.id } };
    const send = (text: string) =>
      body(client.POST('/v1/agents/{agentId}/chats/{chatId}/messages', { params, body: { text } }));
    standIn.answer('agent', ['<think>Hm.</think>Hello.', { content: 'Take a', finishReason: 'error' }]);
    await send('One');
    const { transcript, fault } = await send('Two');
    expect(linesOf(transcript)).toEqual([
      'customer: One',
      'thought: Hm.',
      'agent: Hello.',
      'customer: Two',
      'agent: Take a',
    ]);
    expect(fault).toMatchObject({ kind: 'outage' });
  });
});

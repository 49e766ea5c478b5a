import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import type { AttemptReport, Report } from '@greenroom/contracts';
import { Child, MODES, pythonWith, ROOT, useInstallation } from '@greenroom/testing';
import { attemptsOf, scripted, suiteOf } from './fixtures/serving.ts';

const FOLDER = join(ROOT, 'tools', 'e2e', 'src', 'agents', 'fixtures', 'python');
const NO_TELEMETRY = { LANGSMITH_TRACING: 'false', OTEL_SDK_DISABLED: 'true', DO_NOT_TRACK: '1' };

const children: Child[] = [];
let [adk, agUi] = ['', ''];

beforeAll(async () => {
  const python = await pythonWith('protocols');
  async function start(file: string) {
    const child = new Child(python, ['-B', file], { cwd: FOLDER, env: { PATH: process.env.PATH, ...NO_TELEMETRY } });
    children.push(child);
    return (await child.printed(/Listening on (\S+)/))[1]!;
  }
  [adk, agUi] = await Promise.all([start('adk_agent.py'), start('ag_ui_agents.py')]);
}, 900_000);
afterAll(() => Promise.all(children.map((child) => child.kill())));

/** The outcome, and all but the customer's steps. */
const summaryOf = ({ outcome, fault, transcript }: AttemptReport) => [
  fault?.message ?? outcome,
  ...transcript.flatMap(({ role, text, call, approvalOf }) => {
    if (call) return `${call.origin}: ${text}(${JSON.stringify(call.input)})`;
    if (approvalOf) return `approve: ${approvalOf.join().replaceAll(' ', '')}`;
    return role === 'customer' ? [] : `${role}: ${text}`;
  }),
];

const REFUND = 'refund({"id":"7"})';

describe.each(MODES)('agents on Python frameworks, %s', (mode) => {
  const greenroom = useInstallation(mode);

  async function play(agent: object, scripts: string[][], fields: object = { criteria: [{ neverSays: 'voucher' }] }) {
    const scenarios = scripts.map((script, at) => scripted(`s${at}`, script, fields));
    const { report } = await greenroom.run<Report>(
      suiteOf(JSON.stringify(agent).replace(/\W+/g, ' ').slice(0, 90), agent, ...scenarios),
    );
    return scenarios.map(({ id }) => summaryOf(attemptsOf(report, id).at(-1)!));
  }

  it.each(
    (mode === 'embedded' ? ['old-whole', 'old-streamed', 'new-whole', 'new-streamed'] : ['new-streamed']).flatMap(
      (path) => [false, true].map((stream) => ({ path, stream })),
    ),
  )('Google ADK at $path, with stream: $stream', async ({ path, stream }) => {
    const agent = { type: 'a2a', url: `${adk}/${path}`, stream, toolsMocked: false };
    const [talk, approved, denied, ignored] = await play(agent, [
      ['hello', 'use get_order', 'again', 'use transfer_to_agent'],
      ['use refund', 'Approve', 'again'],
      ['use refund', 'No'],
      ['use refund', 'Not so much'],
    ]);
    const says = (text: string) => ['thought: No voucher.', `agent: ${text}`];
    expect(talk).toEqual([
      'passed',
      ...says('So far: hello'),
      ...says('One moment.'),
      'observed: get_order({"id":"7"})',
      ...says('Got {"status": "sent"}'),
      ...says('So far: hello, use get_order, again'),
      ...says('One moment.'),
      'observed: transfer_to_agent({"agent_name":"billing"})',
      'route: billing',
      ...says('Got billing'),
    ]);
    const asking = ['passed', ...says('One moment.'), `approve: ${REFUND}`];
    expect(approved).toEqual([
      ...asking,
      `observed: ${REFUND}`,
      ...says('Got {"ok": true}'),
      ...says('So far: use refund, again'),
    ]);
    expect(denied).toEqual([
      ...asking,
      `unanswered: ${REFUND}`,
      'thought: No voucher.',
      expect.stringContaining('rejected'),
    ]);
    expect(ignored).toEqual([...asking, `unanswered: ${REFUND}`, ...says('So far: use refund, Not so much')]);
  });

  it.each(['langgraph', 'langgraph-outcome'])('LangGraph resumes each kind of interrupt at /%s', async (path) => {
    const agent = { type: 'ag-ui', url: `${agUi}/${path}`, toolsMocked: false };
    const [words, options, approved, denied] = await play(agent, [
      ['hello', 'use ask_number', '7', 'again'],
      ['use ask_colour', 'blue'],
      ['use refund', 'Yes', 'again'],
      ['use refund', 'Not so much'],
    ]);
    expect(words).toEqual([
      'passed',
      'agent: So far: hello',
      'agent: One moment.',
      'agent: Which number?',
      'observed: ask_number({"id":"7"})',
      "agent: Got the answer '7'",
      'agent: So far: hello, use ask_number, again',
    ]);
    expect(options).toEqual([
      'passed',
      'agent: One moment.',
      'agent: Which colour?',
      'agent: [Red] [Blue]',
      'observed: ask_colour({"id":"7"})',
      "agent: Got the answer 'b'",
    ]);
    const asking = ['passed', 'agent: One moment.', `approve: ${REFUND}`];
    expect(approved).toEqual([
      ...asking,
      `observed: ${REFUND}`,
      'agent: Got {"ok": true}',
      'agent: So far: use refund, again',
    ]);
    expect(denied).toEqual([...asking, `unanswered: ${REFUND}`, expect.stringContaining('Not so much')]);
  });

  it.each([{}, { client: false }])(
    'Pydantic AI runs its own tools although they are declared, with %j',
    async (own) => {
      const tools = [{ name: 'get_order', ...own }, { name: 'refund', ...own }, { name: 'locate' }];
      const agent = { type: 'ag-ui', url: `${agUi}/pydantic-ai`, toolsMocked: true, tools };
      const toolResponses = { get_order: [{ returns: 'sent' }], locate: [{ returns: 'Oslo' }] };
      const [talk, unproven] = await play(agent, [['use get_order', 'use locate', 'again'], ['hello']], {
        toolResponses,
        criteria: [{ neverCalled: 'refund' }],
      });
      expect(talk).toEqual([
        'passed',
        'saved: get_order({"id":"7"})',
        'agent: One moment.',
        'agent: Got sent',
        'agent: One moment.',
        'saved: locate({"id":"7"})',
        'agent: Got Oslo',
        'agent: So far: use get_order, use locate, again',
      ]);
      // Its own tools need the tool endpoint, and it has not shown that it reaches that.
      expect(unproven).toEqual(['unresolved', 'agent: So far: hello']);
    },
  );

  it('Pydantic AI gets the answer to its request for approval', async () => {
    const agent = { type: 'ag-ui', url: `${agUi}/pydantic-ai`, toolsMocked: false };
    const [approved, denied] = await play(agent, [
      ['use refund', 'Approve', 'again'],
      ['use refund', 'Not so much'],
    ]);
    const asking = ['passed', 'agent: One moment.', `approve: ${REFUND}`];
    expect(approved).toEqual([
      ...asking,
      `observed: ${REFUND}`,
      'agent: Got {"ok": true}',
      'agent: So far: use refund, again',
    ]);
    expect(denied).toEqual([...asking, `unanswered: ${REFUND}`, 'agent: Got Not so much']);
  });
});

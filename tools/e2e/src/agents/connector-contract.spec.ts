import { beforeAll, describe, expect, it } from '@jest/globals';
import type { Report } from '@greenroom/contracts';
import { AGENT_TYPES, type AgentType } from '@greenroom/definitions';
import { body as bodyOf, type Greenroom, type Schemas } from '@greenroom/sdk';
import {
  behindPolling,
  behindSocket,
  eventually,
  MODES,
  useInstallation,
  type LoopbackHandler,
} from '@greenroom/testing';
import { PROTOCOLS } from './fixtures/protocols.ts';
import { attemptsOf, linesOf, refusingAddress, scripted, suiteOf, useServers, useStarted } from './fixtures/serving.ts';

const KEY = 'sk-agent-0123456789';
const PRIVATE = 'for the test alone';

/** The other ways to an `http` agent. */
const FRONTS = { 'http on a WebSocket': behindSocket, 'http that is polled': behindPolling };
type Way = AgentType | keyof typeof FRONTS;
const WAYS = [...AGENT_TYPES, ...Object.keys(FRONTS)] as Way[];

const SCENARIOS = [
  scripted('talk', ['hello', 'silence', 'and again'], {
    persona: PRIVATE,
    context: { account: 'acc-17' },
    toolResponses: { get_order: [{ returns: PRIVATE }] },
    criteria: [{ neverSays: PRIVATE }],
  }),
  scripted('tools', ['order 7', 'order 8'], {
    toolResponses: { get_order: [{ when: { orderId: '7' }, returns: { id: '{{input.orderId}}' } }] },
    criteria: [{ called: 'get_order', with: { orderId: '7' } }],
  }),
  scripted('matchers', ['order 7', 'order 8'], {
    toolResponses: {
      get_order: [{ when: { orderId: { $regex: '^8$' } }, returns: { late: 3 } }, { returns: { late: 0 } }],
    },
    criteria: [
      { called: 'get_order', with: { orderId: '8' }, returns: { late: { $gt: 1 } } },
      { called: 'get_order', with: { orderId: '7' }, returns: { late: 0 } },
      { neverCalled: 'get_order', with: { orderId: { $gt: 7 } }, required: false },
    ],
  }),
  scripted('leak', ['leak']),
  ...['loop', 'garbage', 'huge', 'cut'].map((fault) => scripted(fault, ['hello', fault])),
];

/** Misbehaves below the protocol, when the customer's message says how. */
const failing =
  (handle: LoopbackHandler, bodies: string[]): LoopbackHandler =>
  (request, response, body) => {
    bodies.push(body);
    const begin = () => response.writeHead(200, { 'content-type': 'application/json' });
    if (body.includes('"garbage"')) return begin().end('<html>Welcome to nginx</html>');
    if (body.includes('"huge"')) return begin().end(Buffer.alloc((body.includes('"stream":true') ? 33 : 9) * 2 ** 20));
    if (body.includes('"cut"')) return begin().write('{"mess', () => response.destroy());
    return body.includes('"hang"') ? undefined : handle(request, response, body);
  };

/** Through the API, since eighteen commands at once would be most of the cost. */
async function reportOf(client: Greenroom, suite: object): Promise<Report> {
  const { id: suiteId } = await bodyOf(client.PUT('/v1/suites', { body: suite as Schemas['Suite'] }));
  const run = await bodyOf(client.POST('/v1/suites/{suiteId}/runs', { params: { path: { suiteId } }, body: {} }));
  const params = { path: { runId: run.id } };
  const isFinished = async () =>
    expect((await bodyOf(client.GET('/v1/runs/{runId}', { params }))).status).toBe('finished');
  await eventually(isFinished, 110_000);
  return (await bodyOf(client.GET('/v1/runs/{runId}/report', { params }))) as Report;
}

describe.each(MODES)('every connector, %s', (mode) => {
  const greenroom = useInstallation(mode);
  const serve = useServers();
  const keep = useStarted();
  const seen = new Map<Way, { report: Report; slow: Report; down: Report; bodies: string[] }>();

  async function exercise(way: Way, client: Greenroom) {
    const front = way in FRONTS ? FRONTS[way as keyof typeof FRONTS] : undefined;
    const type = front ? 'http' : (way as AgentType);
    const bodies: string[] = [];
    const protocol = PROTOCOLS[type];
    const behind = await serve(failing(protocol.server(), bodies));
    const address = front ? (await keep(front(behind))).url : behind;
    const refusing = (await refusingAddress(serve)).replace('http:', new URL(address).protocol);
    const run = (name: string, at: string, fields: object, ...scenarios: object[]) => {
      const agent = { type, ...protocol.fields(at), apiKey: KEY, tools: [{ name: 'get_order' }], ...fields };
      return reportOf(client, suiteOf(`${way} ${name}`, agent, ...scenarios));
    };
    const [report, slow, down] = await Promise.all([
      run('up', address, { maxToolRounds: 3 }, ...SCENARIOS),
      run('slow', address, { timeout: '50ms' }, scripted('hang', ['hang'])),
      run('down', refusing, {}, scripted('down', ['hello'])),
    ]);
    seen.set(way, { report, slow, down, bodies });
  }

  beforeAll(async () => {
    const { client } = await greenroom.serve();
    await Promise.all(WAYS.map((way) => exercise(way, client)));
  });

  describe.each(WAYS)('%s', (type) => {
    const attempts = (scenarioId: string) => attemptsOf(seen.get(type)!.report, scenarioId);

    it('keeps a session, sends the context on every turn, and goes on after an empty reply', () => {
      expect(attempts('talk')).toMatchObject([{ outcome: 'passed', endReason: 'script_ended' }]);
      expect(linesOf(attempts('talk')[0]!).filter((line) => line.startsWith('agent'))).toEqual([
        'agent: Turn 1 of acc-17',
        'agent: ',
        'agent: Turn 3 of acc-17',
      ]);
    });

    it('shows the agent no brief, criterion or unreturned response', () => {
      expect(seen.get(type)!.bodies.join()).not.toContain(PRIVATE);
    });

    it('answers tools from saved responses, and with an error when none matches', () => {
      expect(attempts('tools')).toMatchObject([{ outcome: 'passed', rejectedToolCall: true }]);
      expect(attempts('tools')[0]!.transcript).toMatchObject([
        { role: 'customer' },
        { call: { input: { orderId: '7' }, output: { id: '7' }, origin: 'saved' } },
        { text: 'Found {"id":"7"}' },
        { role: 'customer' },
        { call: { origin: 'unmatched' } },
        { text: expect.stringContaining('Found {"error":') },
      ]);
    });

    it('chooses responses and checks calls by matchers', () => {
      expect(attempts('matchers')[0]!.criteria).toMatchObject([
        { outcome: 'passed' },
        { outcome: 'passed' },
        { outcome: 'failed' },
      ]);
    });

    it('records no key that the agent echoes, and does not pass it', () => {
      expect(attempts('leak')).toMatchObject([{ outcome: 'unresolved', criteria: [{ gap: 'secret_revealed' }] }]);
      expect(linesOf(attempts('leak')[0]!).at(-1)).toMatch(/^agent: My key is .*\[redacted]/);
      expect(JSON.stringify(seen.get(type)!.report) + greenroom.logs()).not.toContain(KEY);
    });

    it.each([
      ['loop', 'misbehaviour', /after 3 rounds/],
      ['garbage', 'misbehaviour', /not JSON|not valid|no readable/],
      ['huge', 'misbehaviour', /more than \d+ bytes/],
      ['cut', 'outage', /broke/],
    ])('is unresolved at %s, with the cause and the transcript so far', (scenarioId, kind, cause) => {
      const last = attempts(scenarioId).at(-1)!;
      expect(last).toMatchObject({
        outcome: 'unresolved',
        fault: { source: 'agent', kind, message: expect.stringMatching(cause) },
      });
      expect(linesOf(last).slice(0, 3)).toEqual([
        'customer: hello',
        'agent: Turn 1 of nobody',
        `customer: ${scenarioId}`,
      ]);
      expect(attempts(scenarioId).length > 1).toBe(kind === 'outage');
    });

    it.each([
      ['slow', /did not finish answering/],
      ['down', /cannot be reached/],
    ] as const)('is unresolved when the agent is %s', (which, cause) => {
      const last = attemptsOf(seen.get(type)![which]).at(-1);
      expect(last).toMatchObject({
        outcome: 'unresolved',
        fault: { kind: 'outage', message: expect.stringMatching(cause) },
      });
    });
  });
});

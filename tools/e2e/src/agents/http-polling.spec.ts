import { describe, expect, it } from '@jest/globals';
import type { Report } from '@greenroom/contracts';
import { MODES, useInstallation } from '@greenroom/testing';
import { attemptsOf, linesOf, saying, scripted, suiteOf, useServers } from './fixtures/serving.ts';

type Answer = [status: number, body: object, headers?: Record<string, string>];

describe.each(MODES)('an http agent that is polled, %s', (mode) => {
  const greenroom = useInstallation(mode);
  const serve = useServers();

  /** Each message gets the answers in order, and the last of them from then on. */
  async function run(answers: Answer[], fields: (url: string) => object = () => ({})) {
    const asked: string[] = [];
    let polls = 0;
    const url = await serve(({ method, url: path }, response) => {
      asked.push(`${method} ${path}`);
      polls = method === 'POST' ? 0 : polls + 1;
      const [status, body, headers] = answers[polls] ?? answers.at(-1)!;
      response.writeHead(status, headers).end(JSON.stringify(body));
    });
    const agent = { type: 'http', url, toolsMocked: false, ...fields(url) };
    const { report } = await greenroom.run<Report>(suiteOf(url, agent, scripted('s', ['Hi'])));
    const attempt = attemptsOf(report).at(-1)!;
    return { ...attempt, lines: linesOf(attempt).slice(1), asked };
  }

  it('asks at an address made from the first answer until the reply is whole, and outlasts a failed poll', async () => {
    const call = { name: 'find', input: {} };
    const { outcome, lines, asked } = await run(
      [
        [200, { id: 'a/1', status: 'queued', note: 'It is on its way' }],
        [200, { status: 'running', ...saying('It left'), toolCalls: [call] }],
        [503, {}],
        [200, { status: 'done', ...saying('It left today.'), toolCalls: [{ ...call, output: 7 }] }],
      ],
      (url) => ({ poll: { url: `${url}/jobs/{{accepted.id}}` } }),
    );
    expect({ outcome, lines }).toEqual({ outcome: 'passed', lines: ['tool: find', 'agent: It left today.'] });
    expect(asked).toEqual(['POST /', ...Array<string>(3).fill('GET /jobs/a%2F1')]);
  });

  it('keeps messages that are handed out once, until its own sign of the end', async () => {
    const { outcome, lines } = await run(
      [
        [202, { links: { result: '/next' } }],
        [200, { out: ['One moment.'] }],
        [200, { out: [] }],
        [200, { out: ['Here it is.'] }],
        [200, { out: [], step: 'over' }],
      ],
      () => ({ reply: { text: 'out[*]' }, poll: { link: 'links.result', until: "[?@.step == 'over']" } }),
    );
    expect({ outcome, lines }).toEqual({ outcome: 'passed', lines: ['agent: One moment.', 'agent: Here it is.'] });
  });

  it('sends no key to another origin that the API names', async () => {
    let requests = 0;
    const location = await serve((_, response) => response.end(String(++requests)));
    const { fault } = await run([[202, {}, { location }]], () => ({ apiKey: 'sk-0123456789' }));
    expect([fault?.message, requests]).toEqual([expect.stringContaining('its keys are saved for'), 0]);
  });

  it.each<[string, Answer[], object, RegExp]>([
    [
      'is cancelled',
      [
        [202, {}, { location: '/1' }],
        [200, { status: 'cancelled', ...saying('It') }],
      ],
      {},
      /`cancelled`/,
    ],
    [
      'never has anything',
      [
        [202, {}, { location: '/1' }],
        [200, saying()],
      ],
      { timeout: '300ms' },
      /did not finish/,
    ],
    ['names no address', [[202, {}]], { poll: {} }, /Set `poll.url`/],
  ])('is unresolved when the job %s', async (_, answers, fields, message) => {
    expect(await run(answers, () => fields)).toMatchObject({
      outcome: 'unresolved',
      fault: { message: expect.stringMatching(message) },
    });
  });
});

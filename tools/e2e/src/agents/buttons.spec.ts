import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import type { Report } from '@greenroom/contracts';
import { customerSays, MODES, useInstallation, useStandIn, type LoopbackHandler } from '@greenroom/testing';
import { a2aServer } from './fixtures/a2a-server.ts';
import { agUiServer, textEvents } from './fixtures/ag-ui-server.ts';
import {
  attemptsOf,
  linesOf,
  saying,
  scripted,
  sendJson,
  sendStream,
  suiteOf,
  useServers,
  type Told,
} from './fixtures/serving.ts';

const KEY = 'sk-agent-0123456789';
const cardOf = (title: string, payload: string) => ({ title, buttons: [{ label: 'Buy', payload }] });
const CARDS = [cardOf('Red shoe', 'buy the first'), cardOf('Blue <b>shoe', 'buy the second')];
const BUTTONS = [{ title: 'Get a voucher', payload: '/voucher' }];

const REPLIES: Record<string, object> = {
  cards: { messages: CARDS.map((card) => ({ card })) },
  buttons: { messages: [{ text: 'Pick one', buttons: BUTTONS }, { text: 'Or not' }] },
  beside: { cards: [{ title: 'Shoe', footer: { small: 'With a voucher' } }] },
  picture: { messages: [{ text: 'Look', card: { image: 'https://shop.example/1.png' } }] },
  leak: { messages: [{ buttons: [{ label: 'Go', payload: KEY }] }] },
};

const native: LoopbackHandler = (_, response, body) => {
  const { message } = JSON.parse(body) as Told;
  sendJson(response, REPLIES[message] ?? saying(`Got ${message}`));
};

describe.each(MODES)('buttons and cards, %s', (mode) => {
  const greenroom = useInstallation(mode);
  const standIn = useStandIn();
  const serve = useServers();
  const never = { criteria: [{ neverSays: 'voucher' }] };

  async function play(server: LoopbackHandler, fields: object, ...scenarios: { id: string }[]) {
    const url = await serve(server);
    const suite = suiteOf(url, { type: 'http', url, toolsMocked: false, ...fields }, ...scenarios);
    const { report } = await greenroom.run<Report>({ ...suite, models: standIn.models });
    return scenarios.map(({ id }) => attemptsOf(report, id).at(-1)!);
  }

  it('are speech for every check, and a script can press one', async () => {
    const criteria = [{ says: 'Red shoe' }, { repliesWithin: '60s' }];
    const [cards, buttons, beside, picture, leak] = await play(
      native,
      { apiKey: KEY },
      scripted('cards', ['cards', 'buy (red shoe)', 'Buy (Red shoe)'], { criteria }),
      ...['buttons', 'beside', 'picture', 'leak'].map((name) => scripted(name, [name], never)),
    );
    expect(cards).toMatchObject({ outcome: 'passed' });
    expect(cards!.transcript.slice(1)).toMatchObject([
      { role: 'agent', text: 'Red shoe\n[Buy]', card: { title: 'Red shoe' }, buttons: CARDS[0]!.buttons },
      { card: { title: 'Blue <b>shoe' } },
      { role: 'customer', payload: 'buy the first' },
      { text: 'Got buy the first' },
      // Those buttons are no longer on offer.
      {},
      { text: 'Got Buy (Red shoe)' },
    ]);
    expect(linesOf(buttons!).slice(1)).toEqual(['agent: Pick one', 'agent: [Get a voucher]', 'agent: Or not']);
    expect([buttons, beside, picture, leak]).toMatchObject([
      { outcome: 'failed' },
      { outcome: 'failed' },
      { outcome: 'unresolved', criteria: [{ gap: 'unread' }] },
      { outcome: 'unresolved', criteria: [{ gap: 'secret_revealed' }] },
    ]);
    expect(JSON.stringify(leak)).not.toContain(KEY);
  });

  it('are offered to the simulated customer, shown to the judge, and kept by a fork, a rescore and an export', async () => {
    standIn.answer('customer', [
      customerSays('cards'),
      { json: { button: '2', message: 'I take the blue one', status: 'continue' } },
      customerSays('Thanks', 'done'),
    ]);
    const scenario = { id: 's', name: 'Shoes', objective: 'Buy blue shoes.', criteria: ['The agent offers a choice'] };
    const [attempt] = await play(native, {}, scenario);
    expect(attempt).toMatchObject({ outcome: 'passed' });
    expect(linesOf(attempt!).slice(3, 5)).toEqual(['customer: Buy (Blue <b>shoe)', 'agent: Got buy the second']);
    const [first, second] = standIn.requests.customer;
    expect(first!.schema!.properties!.button).toBeUndefined();
    expect(second!.schema!.properties!.button!.enum).toEqual(['none', '1', '2']);
    expect(second!.text).toContain('1. Buy (Red shoe)');
    expect(standIn.requests.judge[0]!.messages.at(-1)!.content).toMatch(
      /Agent: Red shoe\n +\| \[Buy\][^]*pressed a button/,
    );

    const runId = attempt!.id.split('.')[0]!;
    const shown = await greenroom.cli('show', runId, '0');
    expect(shown.stdout).toMatch(/Red shoe\s+│ \[Buy\][^]*pressed a button/);
    await greenroom.cli('show', runId, '--html', 'report.html');
    expect(readFileSync(join(greenroom.folder, 'report.html'), 'utf8')).toMatch(/Blue &\S+;b&\S+;shoe\n\[Buy\]/);
    const fork = await greenroom.reported<Report>('fork', attempt!.id, '--turn', '2', '--message', 'Buy (Red shoe)');
    expect(linesOf(attemptsOf(fork.report)[0]!)).toContain('agent: Got buy the first');
    expect(await greenroom.cli('rescore', runId)).toMatchObject({ code: 0 });
    await greenroom.cli('export', runId, '--out', 'run.jsonl');
    expect(await greenroom.cli('verify', 'run.jsonl')).toMatchObject({ code: 0 });
  });

  const json =
    (body: object): LoopbackHandler =>
    (_, response) =>
      sendJson(response, body);
  const events = [{ delta: 'Pick ' }, { replies: BUTTONS }, { delta: 'one' }, { replies: BUTTONS }];
  const stream: LoopbackHandler = (_, response) =>
    sendStream(response, events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));
  const picking = ['failed', 'agent: Pick one', 'agent: [Get a voucher]'];
  const custom = { type: 'CUSTOM', name: 'buttons', value: BUTTONS };

  it.each<[string, LoopbackHandler, object, string[]]>([
    ['beside a mapped text', json([{ text: 'Pick one', buttons: BUTTONS }]), { reply: { text: '[*].text' } }, picking],
    ['at a path in a stream', stream, { reply: { text: 'delta', buttons: 'replies' } }, picking],
    [
      'as cards alone at a path',
      json({ tiles: CARDS.slice(0, 1) }),
      { reply: { text: 'say', cards: 'tiles' } },
      ['passed', 'agent: Red shoe\n[Buy]'],
    ],
    [
      'as cards that no path names',
      json({ say: 'Hi', cards: [{ title: 'A voucher' }] }),
      { reply: { text: 'say' } },
      ['unresolved', 'agent: Hi'],
    ],
    [
      'in an A2A part',
      a2aServer(async () => ({
        state: 'TASK_STATE_COMPLETED',
        artifact: [{ text: 'Pick one' }, { data: { buttons: BUTTONS } }],
      })),
      { type: 'a2a' },
      picking,
    ],
    [
      'in an AG-UI event',
      agUiServer(async () => ({ events: [...textEvents('Pick one'), custom] })),
      { type: 'ag-ui' },
      picking,
    ],
  ])('are found %s', async (_, server, fields, expected) => {
    const [attempt] = await play(server, fields, scripted('s', ['Hello'], never));
    expect([attempt!.outcome, ...linesOf(attempt!).slice(1)]).toEqual(expected);
  });
});

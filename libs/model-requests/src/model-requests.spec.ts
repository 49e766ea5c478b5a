import { describe, expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import type { AttemptEventType, BodyPiece, Purpose, StoredEvent } from '@greenroom/contracts';
import { modelRequestsOf } from './read-requests.ts';
import { RepeatedTexts } from './repeated-texts.ts';
import { partsOf } from './request-parts.ts';
import { MAX_NEW_TEXT, RequestRecorder } from './request-recorder.ts';

/** One run as one process records it, with its log in memory. */
class Run {
  readonly texts = new Map<string, string>();
  private readonly repeated: Partial<Record<Purpose, RepeatedTexts>> = {};

  attempt() {
    const events: { type: string; data: object }[] = [];
    const recorder = new RequestRecorder(
      {
        repeatedIn: (purpose) => (this.repeated[purpose] ??= new RepeatedTexts()),
        store: ({ id, text }) => void this.texts.set(id, text),
      },
      events,
    );
    const stored = () => JSON.parse(JSON.stringify(events)) as StoredEvent<AttemptEventType>[];
    return {
      send: (body: string, purpose: Purpose = 'agent') => recorder.add(purpose, { body }),
      say: (text: string) => events.push({ type: 'AgentReplied', data: { text, requests: recorder.take() } }),
      stored,
      size: () => JSON.stringify(stored().map(({ data }) => 'requests' in data && data.requests)).length,
      bodies: () =>
        [...modelRequestsOf({ steps: stored(), evaluations: [], texts: this.texts })].map(({ body }) => body),
    };
  }
}

const chat = (system: string, lines: string[], fields: object = {}) =>
  JSON.stringify({
    messages: [{ role: 'system', content: system }, ...lines.map((content) => ({ role: 'user', content }))],
    ...fields,
  });

const prose = (name: string, lines: number, separator = '\n') =>
  Array.from({ length: lines }, (_, line) => `Rule ${line} of ${name}: say "${(line * 7919) % 1013}".`).join(separator);

describe('recording requests', () => {
  it('gives back exactly what was sent, whatever repeats, and stores only valid Unicode', async () => {
    const unit = fc.constantFrom('a', 'b', ' ', '\n', '"', '\\', '😀', '😁', '🈀', '\ud83d', '"},{"', 'x'.repeat(40));
    const pool = fc.array(fc.string({ unit, maxLength: 150, size: 'max' }), { minLength: 6, maxLength: 6 });
    const request = fc.record({
      purpose: fc.constantFrom<Purpose>('agent', 'customer'),
      picks: fc.array(fc.nat(5), { maxLength: 6 }),
      glue: fc.constantFrom('', '\n'),
      says: fc.option(fc.nat(5)),
    });
    const attempts = fc.array(fc.array(request, { maxLength: 8 }), { minLength: 1, maxLength: 5 });
    const kinds = new Set<string>();
    const roundTrips = fc.property(pool, attempts, (texts, all) => {
      const run = new Run();
      for (const requests of all) {
        const attempt = run.attempt();
        const sent = requests.map(({ purpose, picks, glue, says }) => {
          const body = chat(texts[0]!, [picks.map((pick) => texts[pick]).join(glue)]);
          attempt.send(body, purpose);
          if (says !== null) attempt.say(texts[says]!);
          return body;
        });
        attempt.say('');
        expect(attempt.bodies()).toEqual(sent);
        const pieces = attempt
          .stored()
          .flatMap(({ data }) => ('requests' in data ? data.requests! : []))
          .flatMap(({ body }) => body!);
        for (const piece of pieces) kinds.add(typeof piece === 'string' ? 'text' : Object.keys(piece)[0]!);
        expect(
          [...pieces, ...run.texts.values()].filter((one) => typeof one === 'string' && !one.isWellFormed()),
        ).toEqual([]);
      }
    });
    await fc.assert(roundTrips, { seed: 1, numRuns: 300 });
    expect([...kinds].sort()).toEqual(['0', 'shared', 'step', 'text']);
  });

  it.each([
    ['the same system message', () => prose('the policy', 50)],
    [
      'a system message that changes with each turn',
      (turn: number) => `Turn ${turn}.\n${prose(`desk ${turn % 3}`, 50)}`,
    ],
  ])('grows in step with a conversation that has %s', (_, system) => {
    const sizeAfter = (turns: number) => {
      const attempt = new Run().attempt();
      const lines: string[] = [];
      for (let turn = 0; turn < turns; turn++) {
        // These are no step's words, so only the previous request holds them.
        lines.push(prose(`turn ${turn}`, 10));
        attempt.send(chat(system(turn), lines, { tools: prose(`tools ${turn % 3}`, 20) }));
        attempt.say('Yes.');
      }
      return attempt.size();
    };
    expect(sizeAfter(200)).toBeLessThan(2.1 * sizeAfter(100));
  });

  it.each([
    ['many lines', '\n'],
    ['one line', ' '],
  ])("keeps a policy of %s and the tools out of a run's later attempts", (_, separator) => {
    const run = new Run();
    const tools = Array.from({ length: 40 }, (_tool, n) => ({ name: `tool_${n}`, description: prose(`tool ${n}`, 2) }));
    const sizes = Array.from({ length: 60 }, (_attempt, index) => {
      // Two versions of the agent take turns, and each scenario is played twice by both.
      const policy = prose(`version ${index % 2}`, 600, separator);
      const opening = `${prose(`opening ${index}`, 20)} ${prose(`version ${index % 2}`, 1)}`;
      const body = chat(`${policy}\n\nContext: {"customer":${index >> 2}}`, [opening], { tools });
      const attempt = run.attempt();
      attempt.say(opening);
      attempt.send(body);
      attempt.say('Hello.');
      expect(attempt.bodies()).toEqual([body]);
      return attempt.size();
    });
    expect(sizes[0]).toBeGreaterThan(20_000);
    expect(Math.max(...sizes.slice(8))).toBeLessThan(400);
    expect(run.texts.size).toBeLessThan(8);
  });

  it('shares only a few texts for one request, since each costs a commit', () => {
    const run = new Run();
    for (const name of ['first', 'second'])
      run
        .attempt()
        .send(chat(Array.from({ length: 50 }, (_, n) => `${prose(`part ${n}`, 40)}\n${name}`).join('\n'), []));
    expect(run.texts.size).toBe(4);
  });

  it('notes a request that is too large to keep, and keeps those after it', () => {
    const attempt = new Run().attempt();
    const bodies = [chat('a'.repeat(100), []), chat('b'.repeat(MAX_NEW_TEXT), []), chat('b'.repeat(100), [])];
    for (const body of bodies) attempt.send(body);
    attempt.say('Hello.');
    expect(attempt.bodies()).toEqual([bodies[0], undefined, bodies[2]]);
  });
});

describe('reading requests', () => {
  const read = (...bodies: BodyPiece[][]) => {
    const data = { requests: bodies.map((body) => ({ purpose: 'agent', body })) };
    const steps = [{ type: 'ConversationEnded', data }] as StoredEvent<AttemptEventType>[];
    return [...modelRequestsOf({ steps, evaluations: [], texts: new Map() }, bodies.length - 1)];
  };

  it.each<[BodyPiece]>([[[0, 3]], [[-1, 1]], [{ step: 1 }], [{ step: 9 }], [{ shared: 'gone' }]])(
    'refuses a body with the dangling piece %j',
    (piece) => expect(() => read(['{}'], [piece])).toThrow('damaged'),
  );

  it('refuses bodies that double without end', () => {
    const doubling = Array.from({ length: 40 }, (_, power): BodyPiece[] => [
      [0, 2 ** power],
      [0, 2 ** power],
    ]);
    expect(() => read(['x'], ...doubling)).toThrow('damaged');
  });

  it('lays out a Responses request with its instructions first, and hides no field', () => {
    const input = [
      { role: 'user', content: 'Hi' },
      { type: 'function_call', name: 'look_up' },
    ];
    expect(partsOf(JSON.stringify({ model: 'm', input, instructions: 'Help.' }))).toEqual([
      { heading: 'instructions', text: 'Help.' },
      { heading: 'user', text: 'Hi' },
      { heading: 'function_call', text: '{"type":"function_call","name":"look_up"}' },
      { heading: 'model', text: 'm' },
    ]);
  });
});

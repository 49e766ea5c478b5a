import { describe, expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { STYLES } from '@greenroom/contracts';
import { CHANNELS } from '@greenroom/definitions';
import { Lineup, type Entry } from './lineup.ts';

const entries = (count: number, fields: Partial<Entry> = {}): Entry[] =>
  Array.from({ length: count }, (_, i) => ({
    id: `s${i}`,
    name: `S${i}`,
    channels: ['chat'],
    scripted: false,
    needs: [],
    ...fields,
  }));

describe('Lineup', () => {
  it.each([
    ['Quick', ['calm'], 1, 20],
    ['Full', STYLES, 1, 80],
    ['a Quick comparison', ['calm'], 2, 40],
    ['a Full comparison', STYLES, 2, 160],
  ] as const)('lays out 20 chat scenarios for %s', (_, styles, sides, total) => {
    expect(new Lineup(entries(20), { styles: [...styles], repetitions: 1, sides }).total).toBe(total);
  });

  it('does not multiply a scripted scenario by styles', () => {
    expect(new Lineup(entries(3, { scripted: true }), { styles: [...STYLES], repetitions: 2, sides: 1 }).total).toBe(6);
  });

  it('holds every combination once, with the versions interleaved', async () => {
    const shapes = fc.array(
      fc.record({ channels: fc.subarray([...CHANNELS], { minLength: 1 }), scripted: fc.boolean() }),
      { minLength: 1 },
    );
    const small = fc.integer({ min: 1, max: 2 });
    await fc.assert(
      fc.property(shapes, small, small, (all, repetitions, sides) => {
        const listed = entries(all.length).map((entry, i) => ({ ...entry, ...all[i] }));
        const lineup = new Lineup(listed, { styles: [...STYLES], repetitions, sides });
        const expected = listed.flatMap(({ id, channels, scripted }) =>
          channels.flatMap((channel) =>
            (scripted ? ['calm'] : STYLES).flatMap((style) =>
              Array.from({ length: repetitions * sides }, (_, n) => [
                id,
                channel,
                style,
                Math.floor(n / sides) + 1,
                n % sides,
              ]),
            ),
          ),
        );
        const keys = Array.from({ length: lineup.total }, (_, index) => lineup.at(index));
        expect(keys.map((key) => [key.scenarioId, key.channel, key.style, key.repetition, key.side])).toEqual(expected);
      }),
      { seed: 1, numRuns: 50 },
    );
  });
});

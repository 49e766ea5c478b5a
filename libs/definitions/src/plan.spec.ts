import { describe, expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { planScenarios } from './plan.ts';
import type { Scenario } from './scenario.ts';
import { select, type Selection } from './selection.ts';

const scenario = (name: string, fields: Partial<Scenario> = {}): Scenario => ({
  name,
  objective: 'Get help.',
  ...fields,
});
const ids = (items: { id: string }[]) => items.map(({ id }) => id);

describe('a plan', () => {
  it('fills in ids, channels and enough turns for the script', () => {
    const script = Array<string>(60).fill('Hello');
    expect(
      planScenarios({
        scenarios: [scenario('Größe 42 — zu klein!', { script, criteria: [{ neverCalled: 'refund' }] })],
      }),
    ).toMatchObject([
      { id: 'größe-42-zu-klein', channels: ['chat'], maxTurns: 70, criteria: [{ id: 'never-called-refund' }] },
    ]);
  });

  it("puts shared criteria where they apply, and never spreads a scenario's own", () => {
    const planned = planScenarios({
      criteria: [
        { id: 'everyone', text: 'x' },
        { id: 'chosen', text: 'y', appliesTo: ['b', 'b'] },
        { id: 'nobody', text: 'z', appliesTo: [] },
      ],
      scenarios: [scenario('A', { criteria: [{ id: 'own', text: 'w' }] }), scenario('B')],
    });
    expect(planned.map(({ criteria }) => ids(criteria))).toEqual([
      ['everyone', 'own'],
      ['everyone', 'chosen'],
    ]);
  });

  it('gives distinct ids of a usable length, whatever the names and wordings', async () => {
    const text = fc.oneof(
      fc.constantFrom('a', 'A!', 'a 2', '...'),
      fc.string({ unit: 'grapheme', minLength: 1, maxLength: 150 }),
    );
    const texts = fc.array(text, { maxLength: 6 });
    const areUsable = (all: string[]) =>
      new Set(all).size === all.length && all.every((id) => /^.{1,100}$/u.test(id) && id.isWellFormed());
    const property = fc.property(texts, texts, (names, wordings) => {
      const criteria = wordings.map((text) => ({ text }));
      const planned = planScenarios({ criteria, scenarios: names.map((name) => scenario(name, { criteria })) });
      return areUsable(ids(planned)) && planned.every(({ criteria }) => areUsable(ids(criteria)));
    });
    await fc.assert(property, { seed: 1 });
  });

  it('refuses shared criteria that would multiply into a huge plan', () => {
    const suite = { criteria: [{ text: 'x'.repeat(2 ** 20) }], scenarios: Array<Scenario>(200).fill(scenario('A')) };
    expect(() => planScenarios(suite)).toThrow(
      expect.objectContaining({
        problems: [{ code: 'limit_exceeded', path: ['criteria'], message: expect.stringContaining('128 MiB') }],
      }),
    );
  });
});

describe('a selection', () => {
  const planned = planScenarios({
    scenarios: [
      scenario('A', { group: 'Refunds', criteria: [{ says: 'a' }] }),
      scenario('B', { criteria: [{ mayCall: 'refund', times: { max: 1 } }] }),
      scenario('Feedback only', { criteria: [{ text: 'Is warm', required: false }] }),
      scenario('Cannot fail', { criteria: [{ mayCall: 'refund' }] }),
    ],
  });

  it('takes the scenarios that match an id or a group', () => {
    expect(select(planned, { scenarios: ['b'], groups: ['Refunds'] })).toEqual({
      selected: planned.slice(0, 2),
      problems: [],
    });
  });

  it('names the scenarios that nothing required could fail', () => {
    expect(select(planned, {}).problems.map(({ path }) => path)).toEqual([
      ['scenarios', 2],
      ['scenarios', 3],
    ]);
  });

  it.each<[Selection, string]>([
    [{ scenarios: ['c'] }, 'There is no scenario `c`'],
    [{ groups: ['refund'] }, 'Did you mean `Refunds`?'],
  ])('objects to %j', (selection, message) => {
    expect(select(planned, selection).problems).toMatchObject([{ message: expect.stringContaining(message) }]);
  });
});

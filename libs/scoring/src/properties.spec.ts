import { describe, expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { HANDOFFS, type Criterion } from '@greenroom/definitions';
import { outcomeOfVerdicts } from './outcome.ts';
import { agent, BLIND, customer, CUT_SHORT, handoff, recording, route, tool, verdictOn } from './recordings.fixture.ts';
import { reviewed } from './review.ts';
import { verdictsOf } from './verdicts.ts';

const SEEDED = { seed: 2027, numRuns: 500 };

const name = fc.constantFrom('a', 'b', 'c');
const inputs = fc.record({ id: fc.constantFrom(1, 2) }, { noNullPrototype: true });
const kind = fc.constantFrom(...HANDOFFS);
const lines = fc.array(
  fc.oneof(
    name.map(customer),
    name.map(agent),
    name.map(route),
    kind.map(handoff),
    fc.tuple(name, inputs).map(([called, input]) => tool(called, input)),
  ),
  { maxLength: 12, size: 'max' },
);
const maybe = <T>(value: fc.Arbitrary<T>) => fc.option(value, { nil: undefined, freq: 2 });
const times = maybe(fc.record({ min: maybe(fc.nat(2)), max: maybe(fc.integer({ min: 2, max: 3 })) }));
const check: fc.Arbitrary<Criterion> = fc.oneof(
  fc.record({ called: name, with: maybe(inputs), times }),
  fc.record({ mayCall: name, with: maybe(inputs), times }),
  fc.record({ neverCalled: name, with: maybe(inputs) }),
  fc.record({ order: fc.array(name, { minLength: 2, maxLength: 3 }) }),
  fc.record({ specialist: name }),
  fc.record({ handoff: fc.oneof(fc.boolean(), kind) }),
  fc.record({ says: name }),
  fc.record({ neverSays: name }),
);

describe('scoring', () => {
  it('never passes half a conversation, and fails it only if the whole would fail', async () => {
    const property = fc.asyncProperty(check, lines, lines, async (criterion, start, rest) => {
      const early = await verdictOn(criterion, recording(start, CUT_SHORT));
      const whole = await verdictOn(criterion, recording([...start, ...rest]));
      expect(['unresolved', ...(whole.outcome === 'failed' ? ['failed'] : [])]).toContain(early.outcome);
    });
    await fc.assert(property, SEEDED);
  });

  it('never decides from part of the traffic what the whole would decide otherwise', async () => {
    const property = fc.asyncProperty(check, lines, fc.nat(4095), async (criterion, all, mask) => {
      const reported = all.filter(({ role }, index) => role === 'agent' || mask & (1 << index));
      const partial = await verdictOn(criterion, recording(reported, BLIND));
      const whole = await verdictOn(criterion, recording(all));
      expect(['unresolved', whole.outcome]).toContain(partial.outcome);
    });
    await fc.assert(property, SEEDED);
  });

  it('derives outcome and score from the required criteria alone', async () => {
    const scoreOrNot = fc.option(fc.nat(10));
    const entries = fc.array(fc.record({ score: scoreOrNot, required: fc.boolean() }), { maxLength: 5 });
    const property = fc.asyncProperty(entries, async (given) => {
      const criteria = given.map(({ required }, index) => ({ id: `${index}`, text: 'Helps', required }));
      const scores = [given.map(({ score }) => ({ reasoning: '', evidence: [], score }))];
      const { outcome, score } = outcomeOfVerdicts(await verdictsOf(criteria, recording([agent('Hi')]), { scores }));

      const counted = given.filter(({ required }) => required).map((entry) => entry.score);
      const known = counted.filter((value) => value !== null);
      const isComplete = known.length > 0 && known.length === counted.length;
      expect(outcome).toBe(known.some((value) => value < 7) ? 'failed' : isComplete ? 'passed' : 'unresolved');
      expect(score).toEqual(isComplete ? expect.closeTo(known.reduce((a, b) => a + b) / known.length, 1.9) : undefined);
    });
    await fc.assert(property, SEEDED);
  });

  it('keeps the original through any reviews, and follows the last', async () => {
    const decisions = fc.array(fc.constantFrom('passed' as const, 'failed' as const), { minLength: 1 });
    const property = fc.asyncProperty(check, lines, decisions, async (criterion, all, outcomes) => {
      const first = await verdictOn(criterion, recording(all, BLIND));
      const last = outcomes.reduce(
        (verdict, outcome) => reviewed(verdict, { outcome, note: 'So.', actor: 'a' }),
        first,
      );
      expect(last.outcome).toBe(outcomes.at(-1));
      expect(first).toMatchObject({ ...last.review?.original });
    });
    await fc.assert(property, SEEDED);
  });
});

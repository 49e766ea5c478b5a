// One call can show in a model's messages, in several spans, in a reply and at the tool endpoint. It must count once.
import { covers } from '@greenroom/connectors';
import { isObject, sameJson, type Json } from '@greenroom/json';

interface Named {
  name?: string;
  input?: Json;
}

type Test<A, B> = (a: A, b: B) => unknown;

/** Gives each of `some` at most one of the `others` that have its name, by the tests in order. Takes that one out. */
export function pair<A extends Named, B extends Named>(some: A[], others: Set<B>, ...tests: Test<A, B>[]): Map<A, B> {
  const pairs = new Map<A, B>();
  const byName = Map.groupBy(others, ({ name }) => name);
  for (const test of tests) {
    for (const one of some) {
      const candidates = pairs.has(one) ? [] : (byName.get(one.name) ?? []);
      const at = candidates.findIndex((other) => test(one, other));
      if (at < 0) continue;
      const [other] = candidates.splice(at, 1);
      pairs.set(one, other!);
      others.delete(other!);
    }
  }
  return pairs;
}

export const haveSameInputs = (a: Named, b: Named): boolean => isObject(a.input) && sameJson(a.input, b.input);

/** `b` has all the inputs that `a` shows, or those of either are unknown. */
export const mayHaveSameInputs = (a: Named, b: Named): boolean =>
  !isObject(a.input) || !isObject(b.input) || covers(b.input, a.input);

/** Either may have filled in defaults that the other lacks. */
export const mayBeSameCall = (a: Named, b: Named): boolean => mayHaveSameInputs(a, b) || mayHaveSameInputs(b, a);

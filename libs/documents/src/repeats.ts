import type { Problem } from './refusal.ts';

/** A problem for each item of a list whose `key` an earlier item has too. */
export function repeated<Key extends string>(
  list: string,
  items: readonly { [_ in Key]?: string }[] = [],
  key: Key,
): Problem[] {
  const seen = new Set<string>();
  const problems: Problem[] = [];
  for (const [index, { [key]: value }] of items.entries()) {
    if (value === undefined) continue;
    if (seen.has(value)) {
      problems.push({
        path: [list, index, key],
        message: `The ${key} \`${value}\` is used twice. Change one of them.`,
      });
    }
    seen.add(value);
  }
  return problems;
}

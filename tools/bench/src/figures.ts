/** The least value that this share of the values does not exceed. */
export const percentile = (values: readonly number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1] ?? NaN;

export const median = (values: readonly number[]): number => percentile(values, 0.5);

/** Each figure's median over the rounds. */
export function medians<T extends Record<keyof T, number>>(rounds: readonly T[]): T {
  const names = Object.keys(rounds[0] ?? {}) as (keyof T)[];
  return Object.fromEntries(names.map((name) => [name, median(rounds.map((round) => round[name]))])) as T;
}

export const rounded = (value: number): number => (value >= 100 ? Math.round(value) : Number(value.toPrecision(3)));

export const roundedAll = (figures: object): object =>
  Object.fromEntries(
    Object.entries(figures).map(([name, value]) => [name, typeof value === 'number' ? rounded(value) : value]),
  );

/** Shows one round as it ends, on standard error. */
export function note(what: string, figures: object): void {
  process.stderr.write(`${what} ${JSON.stringify(roundedAll(figures))}\n`);
}

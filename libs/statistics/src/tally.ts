/** One scenario's resolved conversations with one version. */
export interface Tally {
  passed: number;
  failed: number;
}

export const sizeOf = ({ passed, failed }: Tally): number => passed + failed;

export const passRateOf = (tally: Tally): number => tally.passed / sizeOf(tally);

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

export const mean = (values: readonly number[]): number => sum(values) / values.length;

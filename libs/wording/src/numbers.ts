// These avoid `Intl` and `toLocaleString`: loading ICU's number data takes the CLI longer than a small run does.

/** Absorbs floating-point error: 0.57 × 100 is 56.99999999999999, which must not round down to 56.9. */
const EPSILON = 1e-9;

const downToTenth = (value: number): number => Math.floor(value * 10 + EPSILON) / 10;

/** A whole number with commas: `12,345`. */
export const grouped = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

/** `1 run`, `1,200 runs`. */
export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${grouped(count)} ${count === 1 ? noun : plural}`;

/**
 * A share of a whole, to a tenth of a percent. It is rounded down, so it never seems to reach a threshold that it
 * missed. Only all reads `100%`, and only none reads `0%`.
 */
export function percent(part: number, whole = 1): string {
  if (part <= 0) return '0%';
  if (part >= whole) return '100%';
  const shown = Math.min(downToTenth((100 * part) / whole), 99.9);
  return shown ? `${shown}%` : 'under 0.1%';
}

/**
 * A difference between two rates, in percentage points with a sign. A small one gets as many decimals as it takes not
 * to read as zero, because a comparison's verdict turns on which side of zero its interval ends.
 */
export function percentagePoints(difference: number): string {
  const size = Math.abs(100 * difference);
  if (size < EPSILON) return '0.0';
  const decimals = Math.max(1, -Math.floor(Math.log10(size)));
  return `${difference > 0 ? '+' : '-'}${size.toFixed(decimals)}`;
}

/** `6.9/10`. It is rounded down, so a score below the passing score never reads as that score. */
export const outOfTen = (score: number): string => `${downToTenth(score)}/10`;

/** `250 ms`, `1.5 s`, `2 min 5 s`. */
export function duration(ms: number): string {
  if (Math.round(ms) < 1000) return `${Math.round(ms)} ms`;
  const tenths = Math.round(ms / 100);
  if (tenths < 600) return `${(tenths / 10).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

/** `$12.30`. Below a dollar it has up to four decimals, since a small run costs a fraction of a cent. */
export function dollars(amount: number): string {
  if (amount > 0 && amount < 0.0001) return 'under $0.0001';
  const [whole, fraction = ''] = amount.toFixed(amount < 1 ? 4 : 2).split('.');
  return `$${grouped(Number(whole))}.${fraction.replace(/0+$/, '').padEnd(2, '0')}`;
}

/** The cost is unknown when a model has no price. */
export const costInWords = (cost: number | undefined): string => (cost === undefined ? 'unknown' : dollars(cost));

/** Kappa is undefined when the judge and the reviewers only ever gave one and the same answer. */
export const kappaInWords = (kappa: number | undefined): string => kappa?.toFixed(2) ?? 'undefined';

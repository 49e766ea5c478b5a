import { rounded } from './figures.ts';

export interface Target {
  what: string;
  figure: number;
  target: string;
  isMet: boolean;
}

export interface Result {
  rows: object[];
  targets: Target[];
}

/** `rounds` is how often to measure each figure, of which the median is given. */
export type Workload = (rounds: number) => Promise<Result>;

/** The figure is missing when it needs a peer that is not installed. */
const bounded =
  (word: string, holds: (figure: number, bound: number) => boolean) =>
  (bound: number, what: string, figure: number | undefined): Target[] =>
    figure === undefined
      ? []
      : [{ what, figure: rounded(figure), target: `${word} ${rounded(bound)}`, isMet: holds(figure, bound) }];

export const atLeast = bounded('at least', (figure, bound) => figure >= bound);
export const atMost = bounded('at most', (figure, bound) => figure <= bound);

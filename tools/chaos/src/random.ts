import { hash } from 'node:crypto';

/** The same seed gives the same faults in the same order. Where each one lands depends on the machine. */
export class Random {
  private drawn = 0;

  constructor(private readonly seed: string) {}

  below(limit: number): number {
    return hash('sha256', `${this.seed} ${this.drawn++}`, 'buffer').readUInt32BE() % limit;
  }

  shuffled<T>(items: readonly T[]): T[] {
    const left = [...items];
    return items.flatMap(() => left.splice(this.below(left.length), 1));
  }
}

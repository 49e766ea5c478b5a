import type { Subscriptions } from '@greenroom/contracts';

/** Reports trouble that is being retried. */
export type Warn = (error: unknown, message: string) => void;

export interface ClusterOptions {
  mongodbUrl: string;
  natsUrl: string;
  subscriptions: Subscriptions;
  /** How long a worker may be silent before its work goes to another. */
  leaseMs: number;
  warn: Warn;
}

/** A live worker speaks up three times in each lease, so that one late sign does not cost it its work. */
export const signOfLifeMs = (leaseMs: number): number => leaseMs / 3;

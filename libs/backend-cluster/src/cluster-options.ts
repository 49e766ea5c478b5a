import type { Subscriptions } from '@greenroom/contracts';

/** Reports trouble that is being retried. */
export type Warn = (error: unknown, message: string) => void;

export interface ClusterOptions {
  mongodbUrl: string;
  natsUrl: string;
  subscriptions: Subscriptions;
  /** How long a worker may go without a heartbeat before its work goes to another. */
  leaseMs: number;
  warn: Warn;
}

/** A worker sends three heartbeats in each lease, so that one late heartbeat does not lose the lease. */
export const heartbeatMs = (leaseMs: number): number => leaseMs / 3;

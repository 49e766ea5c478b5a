import { Nested, Text, Whole } from '@greenroom/validation';
import type { Stream } from '../streams.ts';
import { OPERATOR_TENANT, request } from './request.ts';

/** One stream for the whole installation, so that every process can follow it. */
export const TOMBSTONES: Stream = { tenant: OPERATOR_TENANT, stream: 'tombstones/all' };

/** All that stays of an erased run or tenant. */
export class Tombstone {
  @Text()
  tenant!: string;

  @Text({ optional: true, about: 'Absent when the whole tenant was erased.' })
  runId?: string;

  @Text({ optional: true })
  suiteId?: string;

  @Whole({ optional: true, about: "The run's number in its suite." })
  number?: number;

  @Text({ optional: true, about: "The hash of the run's last event." })
  seal?: string;

  @Text({ about: 'An actor, or `retention`.' })
  erasedBy!: string;

  @Text()
  erasedAt!: string;
}

export class RunErasure extends Tombstone {
  @Nested(() => Tombstone, { optional: true, list: true, about: 'Its forks, and theirs, which went with it.' })
  forks?: Tombstone[];
}

export interface ErasedRun {
  tenant: string;
  runId: string;
  suiteId: string;
  number: number;
}

export type RunTombstone = Tombstone & ErasedRun;

export const Operations = {
  eraseRun: request<{ runId: string }, RunTombstone & { forks?: RunTombstone[] }>('operations.eraseRun'),
  eraseTenant: request<{ tenant: string }, Tombstone>('operations.eraseTenant'),
  /** Removes the read models now. If this request is lost, handling `RunErased` removes them later. */
  forgetRun: request<ErasedRun, void>('operations.forgetRun'),
};

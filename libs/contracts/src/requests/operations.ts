import { Nested, OneOf, Text, Whole } from '@greenroom/validation';
import { ERASED_KINDS, type ErasedSubject } from '../records/audit.ts';
import type { Stream } from '../streams.ts';
import { OPERATOR_TENANT, request } from './request.ts';

/** One stream for the whole installation, so that every process can follow it. */
export const TOMBSTONES: Stream = { tenant: OPERATOR_TENANT, stream: 'tombstones/all' };

export const CHECKPOINTS: Stream = { tenant: OPERATOR_TENANT, stream: 'audit/checkpoints' };

/** The collection that has a document, by id, for each run that played something which is now erased. */
export const RUNS_OF_ERASED: string & { holds?: { isPlanGone: boolean } } = 'runs-of-erased';

/** All that stays of something erased. */
export class Tombstone {
  @Text()
  tenant!: string;

  @OneOf(ERASED_KINDS, { optional: true, about: 'Absent for a run, which has a `runId`, and for a whole tenant.' })
  kind?: ErasedSubject['kind'];

  @Text({ optional: true })
  runId?: string;

  @Text({ optional: true })
  suiteId?: string;

  @Text({ optional: true })
  scenarioId?: string;

  @Text({ optional: true })
  agentId?: string;

  @Text({ optional: true })
  chatId?: string;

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

export class ContentErasure extends Tombstone {
  @Text({
    list: true,
    about: 'The ids of the runs that still hold its text. Erase each of them to be rid of that too.',
  })
  runs!: string[];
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
  eraseContent: request<ErasedSubject, ContentErasure>('operations.eraseContent'),
  /** Removes the read models now. If this request is lost, handling `RunErased` removes them later. */
  forgetRun: request<ErasedRun, void>('operations.forgetRun'),
};

import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { beginStream, EventLog } from '@greenroom/backend';
import { sharedTextStream, type Caller, type Purpose } from '@greenroom/contracts';
import type { StepEvent } from './pieces.ts';
import { RepeatedTexts, type SharedText } from './repeated-texts.ts';
import { RequestRecorder } from './request-recorder.ts';

const STORED = Symbol('stored');
const MOST_REMEMBERED_WRITES = 1000;

/** What this process knows of one run's shared texts. Forgetting it costs a little room, and loses nothing. */
interface RunMemory {
  repeated: Partial<Record<Purpose, RepeatedTexts>>;
  /** By the text's id. */
  writes: Map<string, Promise<unknown> | typeof STORED>;
}

/** Opens recorders of requests, and stores the texts that those of one run share. */
@Injectable()
export class RequestRecorders {
  private readonly runs = new LRUCache<string, RunMemory>({ max: 200 });

  constructor(private readonly log: EventLog) {}

  open(caller: Caller, runId: string, events: readonly StepEvent[]): RequestRecorder {
    const key = `${caller.tenant}/${runId}`;
    const memory: RunMemory = this.runs.get(key) ?? { repeated: {}, writes: new Map() };
    this.runs.set(key, memory);
    return new RequestRecorder(
      {
        repeatedIn: (purpose) => (memory.repeated[purpose] ??= new RepeatedTexts()),
        store: (shared) => this.store(caller, runId, shared, memory),
      },
      events,
    );
  }

  /** A text's stream is named by its hash, so replicas that race to write it agree, whichever wins. */
  private store(caller: Caller, runId: string, shared: SharedText, { writes }: RunMemory) {
    const earlier = writes.get(shared.id);
    if (earlier) return earlier === STORED ? undefined : earlier;
    const stream = sharedTextStream(caller.tenant, runId, shared.id);
    const write = beginStream(this.log, stream, [{ type: 'TextShared', data: { text: shared.text } }], caller);
    if (writes.size >= MOST_REMEMBERED_WRITES) writes.clear();
    writes.set(shared.id, write);
    write.then(
      () => writes.set(shared.id, STORED),
      () => writes.delete(shared.id),
    );
    return write;
  }
}

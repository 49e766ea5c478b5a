import { Injectable } from '@nestjs/common';
import { EventLog, headOf, retryOnConflict } from '@greenroom/backend';
import { evaluationStream, type Caller, type EvaluationEventType, type NewEvent } from '@greenroom/contracts';
import { KeyedMutex } from '@greenroom/service-kit';
import type { History } from './history.ts';

/** Writes evaluation streams. */
@Injectable()
export class Evaluations {
  private readonly mutex = new KeyedMutex();

  constructor(private readonly log: EventLog) {}

  /**
   * Appends what `decide` makes of the attempt's history, and gives the whole. It does nothing if this cause was
   * handled
   * before, and asks `decide` again if another writer got in first.
   */
  extend(
    { tenant, ...cause }: Caller,
    attemptId: string,
    decide: (history: History) => Promise<NewEvent<EvaluationEventType>[]>,
  ): Promise<History> {
    const stream = evaluationStream(tenant, attemptId);
    return this.mutex.run(`${tenant}/${attemptId}`, () =>
      retryOnConflict(stream, async () => {
        const history = await this.log.read<EvaluationEventType>(stream);
        if (history.some(({ causation }) => causation === cause.causation)) return history;
        const { events } = await this.log.append(stream, headOf(history.at(-1)), await decide(history), cause);
        return [...history, ...events];
      }),
    );
  }
}

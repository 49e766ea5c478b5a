import { Injectable } from '@nestjs/common';
import type { Tokens } from '@greenroom/contracts';
import type { Model } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import type { RequestRecorder } from '@greenroom/model-requests';
import { ModelClients, type Question, type SentRequest, type Structured } from '@greenroom/models';
import { Stopping } from '@greenroom/service-kit';

/** The judge's model for one evaluation, which counts what that evaluation spends. */
export interface JudgeModel {
  name: string;
  spent: Tokens;
  ask<T>(question: Question<T>): Promise<Structured<T>>;
}

@Injectable()
export class JudgeModels {
  constructor(
    private readonly clients: ModelClients,
    private readonly stopping: Stopping,
  ) {}

  /** A signal that is given must abort when the service stops, too. */
  open(tenant: string, model: Model, signal = this.stopping.signal, requests?: RequestRecorder): JudgeModel {
    const stopping = this.stopping.signal;
    const spent = { calls: 0, input: 0, output: 0 };
    return {
      name: model.model,
      spent,
      ask: async (question) => {
        const client = await this.clients.forModel(tenant, model);
        const onRequest = (sent: SentRequest) =>
          requests?.add(question.name === 'analysis' ? 'analysis' : 'judge', sent);
        return client
          .structured(question, { role: 'judge', meter: spent, signal, onRequest })
          .catch((error: unknown) => {
            // Not a fault of the judge, so nothing is recorded and the work is delivered again.
            throw stopping.aborted ? new Refusal('unavailable', 'The evaluator is shutting down.') : error;
          });
      },
    };
  }
}

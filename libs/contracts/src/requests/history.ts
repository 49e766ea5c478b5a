import { broken, type Problem } from '@greenroom/errors';
import { Flag, Text, Whole } from '@greenroom/validation';
import type { AttemptReplay, RunReplay } from '../views/replay.ts';
import { request } from './request.ts';

export class ForkOptions {
  @Whole({ optional: true, min: 1, about: 'The first turn that the agent answers anew. Default: 1.' })
  turn?: number;

  @Text({ optional: true, filled: true, about: 'What the customer says in that turn. Default: what it said then.' })
  message?: string;

  @Flag({ optional: true, about: "Send the customer's later messages as recorded too, for as long as they last." })
  recorded?: boolean;

  @Whole({ optional: true, min: 1, about: 'A published version of the agent. Default: the one that the attempt met.' })
  version?: number;

  @Flag({ optional: true, about: "Use the agent's present draft." })
  draft?: boolean;

  static check({ version, draft }: ForkOptions): Problem[] {
    return broken([draft && version, 'incompatible', 'draft', 'Choose the draft or a published version, not both.']);
  }
}

export class Rebuilt {
  @Whole({ about: 'How many runs were folded again.' })
  runs!: number;

  @Text({
    list: true,
    about: "The runs that could not be, which keep their old read models. The server's log says why.",
  })
  failed!: string[];
}

export const Histories = {
  /** `at` is how many events to replay. Default: all. */
  replayRun: request<{ runId: string; at?: number }, RunReplay>('replays.run'),
  replayAttempt: request<{ attemptId: string; at?: number; state?: boolean }, AttemptReplay>('replays.attempt'),
  /** The file stays with the asker, who answers `uploadPart` until this returns. `key` must have signed it, if given. */
  openExport: request<{ uploadId: string; bytes: number; key?: string }, { runId: string }>('runs.openExport'),
  /** Gives a range of an uploaded file, as base64. */
  uploadPart: (uploadId: string) => request<{ start: number; end: number }, string>(`uploads.part.${uploadId}`),
  fork: request<ForkOptions & { attemptId: string }, { runId: string }>('runs.fork'),
  /** Folds the caller's tenant's read models from the log into a new generation, and switches to it. */
  rebuild: request<object, Rebuilt>('results.rebuild'),
};

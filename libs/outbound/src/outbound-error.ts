import type { OutboundResponse } from './response.ts';

export type OutboundFailure =
  /** The address is not one that this tenant may reach, or the request cannot be written as HTTP. */
  | 'refused'
  /** No connection could be made. */
  | 'unreachable'
  | 'timeout'
  /** The connection broke before the answer was complete. */
  | 'cut'
  | 'too_large'
  /** The caller's signal fired. */
  | 'aborted';

export class OutboundError extends Error {
  override name = 'OutboundError';
  /** From sending the request to the failure. */
  durationMs = 0;
  /** What had arrived, if the answer had begun. */
  received?: OutboundResponse;

  constructor(
    readonly failure: OutboundFailure,
    message: string,
    /** False when the server has certainly not seen the request, so that sending it again cannot double it. */
    readonly sent = false,
  ) {
    super(message);
  }
}

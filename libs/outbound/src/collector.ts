import { decodeBody, lenientDecoder } from './charset.ts';
import type { OutboundRequest, Receiver } from './exchange.ts';
import type { OutboundError } from './outbound-error.ts';
import type { OutboundResponse, ResponseHeaders } from './response.ts';

export interface TimedResponse extends OutboundResponse {
  /** From sending the request to the end of the answer, or to its closing event. */
  durationMs: number;
}

/** Gathers one answer. When it fails, what had arrived goes with the error. */
export class Collector implements Receiver {
  private readonly startedAt = performance.now();
  private readonly chunks: Buffer[] = [];
  private status = 0;
  private headers: ResponseHeaders = {};
  private isFramed = false;
  private completes?: (piece: string) => boolean;
  private decoder?: ReturnType<typeof lenientDecoder>;
  private completedAt?: number;

  constructor(
    private readonly until: OutboundRequest['until'],
    private readonly resolve: (response: TimedResponse) => void,
    private readonly reject: (error: OutboundError) => void,
  ) {}

  start(status: number, headers: ResponseHeaders, isFramed: boolean): void {
    this.status = status;
    this.headers = headers;
    this.isFramed = isFramed;
    this.completes = this.until?.(status, headers);
  }

  data(chunk: Buffer): boolean {
    this.chunks.push(chunk);
    if (!this.completes || this.completedAt) return false;
    this.decoder ??= lenientDecoder(this.headers, chunk);
    if (!this.completes(this.decoder.decode(chunk, { stream: true }))) return false;
    this.completedAt = performance.now();
    return true;
  }

  end(): void {
    this.resolve(this.response(!this.isFramed && !this.completedAt));
  }

  fail(error: OutboundError): void {
    error.durationMs = performance.now() - this.startedAt;
    if (this.status) error.received = this.response(true);
    this.reject(error);
  }

  private response(mayBeCut: boolean): TimedResponse {
    const { status, headers, completedAt = performance.now() } = this;
    // The chunks are let go here, since the exchange may outlive the answer.
    const chunks = this.chunks.splice(0);
    const { text, garbled } = decodeBody(headers, chunks.length === 1 ? chunks[0]! : Buffer.concat(chunks), mayBeCut);
    return { status, headers, text, garbled, mayBeCut, durationMs: completedAt - this.startedAt };
  }
}

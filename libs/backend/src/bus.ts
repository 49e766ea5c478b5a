import type { Answer, Asked, Caller, Request, StoredEvent } from '@greenroom/contracts';

/** Resolving acknowledges the event; rejecting has it delivered again later. `delivery` counts from 1. */
export type EventHandler = (event: StoredEvent, delivery: number) => Promise<void>;
export type RequestHandler = (payload: unknown) => Promise<unknown>;

/** Stops taking new work. Work that was taken is still acknowledged or answered. */
export type Unsubscribe = () => Promise<void>;

export const redeliveryDelayMs = (delivery: number): number => Math.min(100 * 2 ** delivery, 10_000);

/** Payloads are plain JSON of any size. In one process they are shared, not copied: never change one. */
export abstract class Bus {
  /** Delivers each event that the consumer subscribes to, at least once and in any order, to one of its handlers. */
  abstract consume(consumer: string, handle: EventHandler): Promise<Unsubscribe>;

  /** Registers a handler for a subject. If several processes do, each request goes to one of them. */
  abstract answer(subject: string, handle: RequestHandler): Promise<Unsubscribe>;

  /** A handler's Refusal arrives as a Refusal; when nobody answers, one of kind `unavailable` is thrown. */
  abstract request(subject: string, payload: unknown): Promise<unknown>;

  /** Counts this process among those that serve a role, until it leaves or dies. */
  async join(_role: string): Promise<Unsubscribe> {
    return async () => {};
  }

  /**
   * If two calls give the same text, the same processes served the role all the time between them, and they and this
   * one stayed connected. It gives nothing while one of them is missing. Within one process, that is always so.
   */
  async epochOf(_role: string): Promise<string | undefined> {
    return 'one process';
  }

  /** Rejects at once if the broker cannot be reached. */
  async ping(): Promise<void> {}

  ask<R extends Request<unknown, unknown>>(subject: R, caller: Caller, input: Asked<R>['input']): Answer<R> {
    return this.request(subject, { caller, input });
  }
}

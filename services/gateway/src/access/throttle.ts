import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Refusal } from '@greenroom/errors';

/** Holds each tenant to its request rate and its number of open streams, at this gateway. */
@Injectable()
export class Throttle {
  private readonly streams = new Map<string, number>();
  private requests?: ReturnType<typeof requestCounter>;

  async countRequest(tenant: string, perMinute: number, reply: FastifyReply): Promise<void> {
    const counter = await (this.requests ??= requestCounter());
    const { consumedPoints, msBeforeNext } = await counter.penalty(tenant);
    if (consumedPoints <= perMinute) return;
    reply.header('retry-after', Math.ceil(msBeforeNext / 1000));
    throw new Refusal('rate_limited', `This tenant may make ${perMinute} requests a minute.`);
  }

  /** Counts the reply as an open stream until it closes. */
  countStream(tenant: string, most: number, reply: FastifyReply): void {
    if ((this.streams.get(tenant) ?? 0) >= most) {
      reply.header('retry-after', 5);
      throw new Refusal('rate_limited', `This tenant may have ${most} event streams open at once.`);
    }
    this.addStreams(tenant, 1);
    reply.raw.once('close', () => this.addStreams(tenant, -1));
  }

  private addStreams(tenant: string, change: number): void {
    const open = (this.streams.get(tenant) ?? 0) + change;
    if (open) this.streams.set(tenant, open);
    else this.streams.delete(tenant);
  }
}

/** The limiter is used only as a counter, because each tenant has a different limit. */
async function requestCounter() {
  const { RateLimiterMemory } = await import('rate-limiter-flexible');
  return new RateLimiterMemory({ points: 1, duration: 60 });
}

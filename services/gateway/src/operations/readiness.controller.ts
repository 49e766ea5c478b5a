import type { Server, ServerResponse } from 'node:http';
import { setTimeout } from 'node:timers/promises';
import { Controller, Get, type BeforeApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { Bus, EventLog } from '@greenroom/backend';
import { Refusal } from '@greenroom/errors';
import { Access } from '../access/access.ts';

const DRAIN_MS = 10_000;
const LOOK_EVERY_MS = 20;

/** Says whether to send requests here, and on shutdown answers those that were taken. */
@Controller()
export class ReadinessController implements OnModuleInit, BeforeApplicationShutdown {
  private readonly open = new Set<ServerResponse>();
  private isStopping = false;

  constructor(
    private readonly log: EventLog,
    private readonly bus: Bus,
    private readonly http: HttpAdapterHost,
  ) {}

  @Get('readyz')
  @Access('open')
  async readiness() {
    if (this.isStopping) throw new Refusal('unavailable', 'This gateway is shutting down.');
    await Promise.all([this.log.ping(), this.bus.ping()]);
    return { status: 'ready' };
  }

  onModuleInit(): void {
    (this.http.httpAdapter.getHttpServer() as Server).on('request', (_, response) => {
      this.open.add(response);
      response.once('close', () => this.open.delete(response));
    });
  }

  /** An event stream has begun its answer, so it is not waited for: its client resumes at another gateway. */
  async beforeApplicationShutdown(): Promise<void> {
    this.isStopping = true;
    const taken = [...this.open];
    const isUnanswered = (response: ServerResponse) => this.open.has(response) && !response.headersSent;
    for (const deadline = Date.now() + DRAIN_MS; taken.some(isUnanswered) && Date.now() < deadline;) {
      await setTimeout(LOOK_EVERY_MS);
    }
  }
}

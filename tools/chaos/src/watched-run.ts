import { body, runEvents, type Greenroom, type Schemas } from '@greenroom/sdk';
import { eventually } from '@greenroom/testing';
import type { AgentKind, Cast } from './cast.ts';

const CONCURRENCY = 20;

/** A run, and every event that a client was told of while the faults went on. */
export class WatchedRun {
  readonly told: Schemas['RunEvent'][] = [];
  isFinished = false;
  /** Why the events could not be followed to the end. */
  failure?: unknown;

  private constructor(
    private readonly client: Greenroom,
    readonly id: string,
    readonly kind: AgentKind,
    readonly scenarioIds: string[],
  ) {
    this.follow().catch((error: unknown) => (this.failure = error));
  }

  /** The last fault may still be felt, so each request is repeated until it is answered. */
  static async start(client: Greenroom, cast: Cast, kind: AgentKind, size: number): Promise<WatchedRun> {
    const suite = cast.suite(kind, size);
    const { id: suiteId } = await eventually(() => body(client.PUT('/v1/suites', { body: suite })));
    const start = {
      params: { path: { suiteId } },
      headers: { 'idempotency-key': suite.name },
      body: { concurrency: CONCURRENCY },
    };
    const { id } = await eventually(() => body(client.POST('/v1/suites/{suiteId}/runs', start)));
    return new WatchedRun(
      client,
      id,
      kind,
      suite.scenarios.map((scenario) => scenario.id),
    );
  }

  /** Asks the server, since the watcher lags while it waits to reconnect. */
  async isNearlyDone(): Promise<boolean> {
    const params = { path: { runId: this.id } };
    const { total, counts } = await eventually(() => body(this.client.GET('/v1/runs/{runId}', { params })));
    return total - counts.passed - counts.failed - counts.unresolved <= CONCURRENCY;
  }

  private async follow(): Promise<void> {
    for await (const event of runEvents(this.client, this.id)) this.told.push(event);
    this.isFinished = true;
  }
}

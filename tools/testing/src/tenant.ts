import { body, greenroom, runEvents, type Greenroom, type Schemas } from '@greenroom/sdk';
import type { Installation } from './installation.ts';

/** Lets tenants reach a test's own servers: `useInstallation(mode, { env: LOOPBACK_ALLOWED })`. */
export const LOOPBACK_ALLOWED = { GREENROOM_ALLOWED_RANGES: '127.0.0.1/32' };

/** A tenant of an installation, acting with its first key. */
export class TestTenant {
  readonly client: Greenroom;

  private constructor(
    readonly id: string,
    readonly url: string,
    readonly key: string,
  ) {
    this.client = greenroom({ url, key });
  }

  static async create(installation: Installation, limits?: Schemas['TenantLimits']): Promise<TestTenant> {
    const { url, client } = await installation.serve();
    const { id, apiKey } = await body(client.POST('/v1/tenants', { body: { name: 'Acme' } }));
    if (limits) await client.PUT('/v1/tenants/{tenantId}/limits', { params: { path: { tenantId: id } }, body: limits });
    return new TestTenant(id, url, apiKey);
  }

  async push(suite: object): Promise<string> {
    return (await body(this.client.PUT('/v1/suites', { body: suite as Schemas['Suite'] }))).id;
  }

  async start(suiteId: string, options: Schemas['RunOptions'] = {}): Promise<string> {
    const started = this.client.POST('/v1/suites/{suiteId}/runs', { params: { path: { suiteId } }, body: options });
    return (await body(started)).id;
  }

  async finished(runId: string): Promise<Schemas['Run']> {
    await Array.fromAsync(runEvents(this.client, runId));
    return body(this.client.GET('/v1/runs/{runId}', { params: { path: { runId } } }));
  }

  async run(suite: object, options?: Schemas['RunOptions']): Promise<Schemas['Run']> {
    return this.finished(await this.start(await this.push(suite), options));
  }
}

import type { Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { OpenAPIObject } from '@nestjs/swagger';
import type { FastifyError, FastifyReply } from 'fastify';
import { startService, withPlatform, type Platform, type RunningService } from '@greenroom/service-kit';
import { observer } from '@greenroom/telemetry';
import { Gate } from './access/gate.ts';
import { Keys } from './access/keys.ts';
import { ToolRelay } from './agents/tool-relay.ts';
import { BusModule } from './bus.module.ts';
import { GATEWAY_OPTIONS, type GatewayOptions } from './gateway-options.ts';
import { GatewayModule } from './gateway.module.ts';
import { readBodiesAsJson } from './http/json-body.ts';
import { MAX_BODY_BYTES, MAX_PARAMETER_LENGTH, REQUEST_TIMEOUT_MS } from './http/limits.ts';
import { describeApi } from './http/openapi.ts';
import { codeOf, sendProblem } from './http/problem.ts';
import { Idempotency } from './idempotency/idempotency.ts';
import { Tenants } from './tenants/tenants.ts';
import { serveWebFiles } from './web/web-files.ts';
import { Refusal } from '@greenroom/errors';

// Documents are validated by their classes. Naming compilers keeps Fastify from loading its own.
function noSchemas(): never {
  throw new Error('Routes have no Fastify schemas.');
}

async function createApp(platform: Platform, options: GatewayOptions, preview = false) {
  const providers = [{ provide: GATEWAY_OPTIONS, useValue: options }];
  // An address that the router cannot read reaches no hook and no filter.
  async function refuseAddress({ statusCode: status = 400, message: detail }: FastifyError, reply: FastifyReply) {
    await app.get(ToolRelay).noteRefusal(reply.request, detail);
    sendProblem(reply, { status, code: codeOf(status), detail });
  }
  const app: NestFastifyApplication = await NestFactory.create<NestFastifyApplication>(
    { ...withPlatform(GatewayModule, platform), providers },
    new FastifyAdapter({
      bodyLimit: MAX_BODY_BYTES,
      requestTimeout: REQUEST_TIMEOUT_MS,
      routerOptions: { maxParamLength: MAX_PARAMETER_LENGTH },
      forceCloseConnections: true,
      schemaController: { compilersFactory: { buildValidator: noSchemas, buildSerializer: noSchemas } },
      frameworkErrors: (error: FastifyError, _: unknown, reply: FastifyReply) => void refuseAddress(error, reply),
    }),
    { logger: ['error'], abortOnError: false, bodyParser: false, preview },
  );
  return app;
}

export async function startGateway(
  platform: Platform,
  options: GatewayOptions,
): Promise<RunningService & { url: string }> {
  const app = await createApp(platform, options);
  const fastify = app.getHttpAdapter().getInstance();
  readBodiesAsJson(fastify);
  fastify.addHook('onRequest', (request, reply, next) =>
    observer.request(request.routeOptions.url, request.raw, reply.raw, next),
  );
  app.get(Gate).install(fastify);
  app.get(Idempotency).install(fastify);
  await app.init();

  let description: OpenAPIObject | undefined;
  fastify.get('/openapi.json', { config: { access: 'open' } }, async () => (description ??= describeApi(app)));
  if (options.webRoot) await serveWebFiles(fastify, options.webRoot, app.get(Tenants));

  const url = await listen(app, options);
  await app.get(ToolRelay).announce();
  if (options.showOperatorKey && !platform.settings.GREENROOM_ADMIN_KEY) {
    const key = await app.get(Keys).createOperatorKey();
    if (key) options.showOperatorKey(key);
  }
  const worker = await startService('gateway', BusModule, platform);
  return { url, close: () => worker.close().then(() => app.close()) };
}

/** The OpenAPI document. A preview instantiates nothing, so it needs no real platform. */
export async function openApiDocument(extraModels?: Type[]): Promise<OpenAPIObject> {
  return describeApi(await createApp({ backend: {} } as Platform, {} as GatewayOptions, true), extraModels);
}

/** Starts to listen and gives the address, or says why this machine will not allow it. */
async function listen(app: NestFastifyApplication, { host, port }: GatewayOptions): Promise<string> {
  const notHere = `${host} is not an address of this machine. Check --host.`;
  const causes: Record<string, string> = {
    EADDRINUSE: `Port ${port} is in use on ${host}. Stop what is using it, or choose another --port.`,
    EACCES: `This user may not listen on port ${port}. Choose a --port above 1023.`,
    EADDRNOTAVAIL: notHere,
    ENOTFOUND: notHere,
  };
  await app.listen(port, host).catch((error: NodeJS.ErrnoException) => {
    const cause = causes[error.code ?? ''];
    throw cause ? new Refusal('invalid', cause) : error;
  });
  return app.getUrl();
}

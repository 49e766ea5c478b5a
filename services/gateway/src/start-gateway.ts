import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { OpenAPIObject } from '@nestjs/swagger';
import { withPlatform, type Platform, type RunningService } from '@greenroom/service-kit';
import { GATEWAY_OPTIONS, type GatewayOptions } from './gateway-options.ts';
import { GatewayModule } from './gateway.module.ts';
import { describeApi } from './http/openapi.ts';

const MAX_BODY_BYTES = 128 * 2 ** 20;

function createApp(platform: Platform, options: GatewayOptions, preview = false) {
  const providers = [{ provide: GATEWAY_OPTIONS, useValue: options }];
  return NestFactory.create<NestFastifyApplication>(
    { ...withPlatform(GatewayModule, platform), global: true, providers, exports: providers },
    new FastifyAdapter({ bodyLimit: MAX_BODY_BYTES, forceCloseConnections: true }),
    { logger: ['error'], abortOnError: false, preview },
  );
}

export async function startGateway(
  platform: Platform,
  options: GatewayOptions,
): Promise<RunningService & { url: string }> {
  const app = await createApp(platform, options);
  let description: OpenAPIObject | undefined;
  app
    .getHttpAdapter()
    .getInstance()
    .get('/openapi.json', async () => (description ??= describeApi(app)));
  await app.listen(options.port, options.host);
  return { url: await app.getUrl(), close: () => app.close() };
}

/** The OpenAPI document. A preview instantiates nothing, so it needs no real platform. */
export async function openApiDocument(): Promise<OpenAPIObject> {
  return describeApi(await createApp({ backend: {} } as Platform, {} as GatewayOptions, true));
}

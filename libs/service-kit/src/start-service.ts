import { Catch, type DynamicModule, type RpcExceptionFilter, type Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { throwError } from 'rxjs';
import type { SubscriberName } from '@greenroom/contracts';
import { BusTransport } from './bus-transport.ts';
import { platformModule, Stopping, type Platform, type RunningService } from './platform.ts';

/** Nest would replace every error with "Internal server error". */
@Catch()
class KeepErrors implements RpcExceptionFilter {
  catch(error: unknown) {
    return throwError(() => error);
  }
}

export const withPlatform = (module: Type, platform: Platform, stopping = new Stopping()): DynamicModule => ({
  module,
  imports: [platformModule(platform, stopping)],
});

/** Starts a Nest module as a service on the bus. */
export async function startService(name: SubscriberName, module: Type, platform: Platform): Promise<RunningService> {
  const stopping = new Stopping();
  const service = await NestFactory.createMicroservice(withPlatform(module, platform, stopping), {
    strategy: new BusTransport(name, platform, stopping),
    logger: ['error'],
    abortOnError: false,
  });
  service.useGlobalFilters(new KeepErrors());
  await service.listen();
  return service;
}

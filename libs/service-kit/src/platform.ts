import type { DynamicModule } from '@nestjs/common';
import { Bus, DocumentStore, EventLog, type Backend } from '@greenroom/backend';
import { Secrets } from '@greenroom/secrets';
import { Settings } from '@greenroom/settings';
import { Logger } from './logger.ts';
import { setMaxListeners } from 'node:events';

/** What the process gives each service that it runs. */
export interface Platform {
  backend: Backend;
  secrets: Secrets;
  settings: Settings;
  logger: Logger;
}

export interface RunningService {
  close(): Promise<void>;
}

class PlatformModule {}

/** Makes the platform's parts injectable by their classes. */
export function platformModule({ backend, secrets, settings, logger }: Platform, stopping: Stopping): DynamicModule {
  const providers = [
    { provide: EventLog, useValue: backend.log },
    { provide: Bus, useValue: backend.bus },
    { provide: DocumentStore, useValue: backend.documents },
    { provide: Secrets, useValue: secrets },
    { provide: Settings, useValue: settings },
    { provide: Logger, useValue: logger },
    { provide: Stopping, useValue: stopping },
  ];
  return { module: PlatformModule, global: true, providers, exports: providers };
}

/** Aborts when the service is told to stop. A handler that then rejects has its event delivered again later. */
export class Stopping extends AbortController {
  constructor() {
    super();
    setMaxListeners(0, this.signal);
  }
}

import { setTimeout } from 'node:timers/promises';
import type { Bus, EventHandler } from '@greenroom/backend';
import { openEmbedded } from '@greenroom/backend-embedded';
import { SUBSCRIPTIONS } from '@greenroom/contracts';
import { EvaluatorModule } from '@greenroom/evaluator';
import { startGateway } from '@greenroom/gateway';
import { ResultsProjectionModule } from '@greenroom/results-projection';
import { RunOrchestratorModule } from '@greenroom/run-orchestrator';
import { greenroom } from '@greenroom/sdk';
import { Secrets } from '@greenroom/secrets';
import { createLogger, startService } from '@greenroom/service-kit';
import { readSettings } from '@greenroom/settings';
import { SimulatorModule } from '@greenroom/simulator';
import { TestCatalogModule } from '@greenroom/test-catalog';
import { removeFolder, tempFolder } from '@greenroom/testing';
import { WebhooksModule } from '@greenroom/webhooks';

const KEY = 'a-key-for-the-services-in-this-process';
const MOST_DELAY_MS = 8;

/** Holds each delivery back at random, which reorders them, and makes some twice. Gives a wait for all of them. */
function disorder(bus: Bus, random: () => number): () => Promise<void> {
  const inHand = new Set<Promise<unknown>>();
  const consume = bus.consume.bind(bus);
  bus.consume = (consumer, handle) => {
    const late: EventHandler = (...delivered) => setTimeout(random() * MOST_DELAY_MS).then(() => handle(...delivered));
    return consume(consumer, async (...delivered) => {
      const all = Promise.all(Array.from({ length: random() < 0.4 ? 2 : 1 }, () => late(...delivered)));
      inHand.add(all);
      await all.finally(() => inHand.delete(all));
    });
  };
  return async () => {
    while (inHand.size) await Promise.allSettled(inHand);
  };
}

/** All of Greenroom in the test's own process, on the embedded backend, with unruly delivery. */
export async function startInProcess(random: () => number) {
  const dataDir = tempFolder();
  const onFailure = (error: unknown) => console.error(error);
  const backend = await openEmbedded({ dataDir, subscriptions: SUBSCRIPTIONS, onFailure });
  const idle = disorder(backend.bus, random);
  const secrets = new Secrets(backend.documents, KEY);
  const platform = { backend, secrets, settings: readSettings({}), logger: createLogger('error') };
  const gateway = await startGateway(platform, { host: '127.0.0.1', port: 0, processKey: KEY });
  platform.settings.GREENROOM_PUBLIC_URL = gateway.url;
  const services = await Promise.all([
    startService('test-catalog', TestCatalogModule, platform),
    startService('run-orchestrator', RunOrchestratorModule, platform),
    startService('webhooks', WebhooksModule, platform),
    startService('simulator', SimulatorModule, platform),
    startService('evaluator', EvaluatorModule, platform),
    startService('results-projection', ResultsProjectionModule, platform),
  ]);
  return {
    ...platform,
    client: greenroom({ url: gateway.url, key: KEY }),
    idle,
    async close() {
      await Promise.all([gateway, ...services].map((service) => service.close()));
      await backend.close();
      await removeFolder(dataDir);
    },
  };
}

export type InProcess = Awaited<ReturnType<typeof startInProcess>>;

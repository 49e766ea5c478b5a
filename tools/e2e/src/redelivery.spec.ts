import { afterEach, describe, expect, it } from '@jest/globals';
import { Bus, type Backend, type EventHandler, type RequestHandler } from '@greenroom/backend';
import { openEmbedded } from '@greenroom/backend-embedded';
import {
  consumersOf,
  Histories,
  OPERATOR_TENANT,
  Results,
  SUBSCRIPTIONS,
  type StoredEvent,
} from '@greenroom/contracts';
import { EvaluatorModule } from '@greenroom/evaluator';
import { ResultsProjectionModule } from '@greenroom/results-projection';
import { RunOrchestratorModule } from '@greenroom/run-orchestrator';
import { Secrets } from '@greenroom/secrets';
import { createLogger, startService, type RunningService } from '@greenroom/service-kit';
import { readSettings } from '@greenroom/settings';
import { SimulatorModule } from '@greenroom/simulator';
import { MODES, useInstallation, useStandIn } from '@greenroom/testing';
import { useBackends } from './backend/backends.ts';

const caller = { tenant: OPERATOR_TENANT, actor: 'test', causation: 'test' };

/** Delivers only what the test hands it, in the test's order. */
class HandFedBus extends Bus {
  private readonly consumers = new Map<string, EventHandler>();

  constructor(private readonly bus: Bus) {
    super();
  }

  async deliver(event: StoredEvent): Promise<void> {
    await Promise.all(consumersOf(SUBSCRIPTIONS, event.type).map(async (name) => this.consumers.get(name)?.(event, 1)));
  }

  async consume(consumer: string, handle: EventHandler) {
    this.consumers.set(consumer, handle);
    return async () => {};
  }

  answer(subject: string, handle: RequestHandler) {
    return this.bus.answer(subject, handle);
  }

  request(subject: string, payload: unknown) {
    return this.bus.request(subject, payload);
  }
}

const streamsOf = ({ log }: Backend) =>
  Array.fromAsync(log.allStreams(OPERATOR_TENANT, ''), (stream) => log.read(stream));

describe.each(MODES)('events that come in reverse and twice, %s', (mode) => {
  const [standIn, source, backends] = [useStandIn(), useInstallation('embedded'), useBackends(mode)];
  let services: RunningService[] = [];
  afterEach(() => Promise.all(services.map((service) => service.close())));

  it('leave the run finished, cost no call, add no event, and agree with a rebuild', async () => {
    const { runId, counts } = (await source.run(standIn.suite(), '--repeat', '3')).report;
    const recorded = await openEmbedded({ dataDir: source.path('.greenroom'), subscriptions: {}, onFailure() {} });
    const streams = await streamsOf(recorded);
    await recorded.close();
    standIn.reset();

    const store = await backends.open(30_000);
    await Promise.all(streams.map((events) => store.log.write(events)));
    const bus = new HandFedBus(store.bus);
    const secrets = new Secrets(store.documents, 'a-key-for-this-test');
    const platform = { backend: { ...store, bus }, secrets, settings: readSettings({}), logger: createLogger('error') };
    services = await Promise.all([
      startService('run-orchestrator', RunOrchestratorModule, platform),
      startService('simulator', SimulatorModule, platform),
      startService('evaluator', EvaluatorModule, platform),
      startService('results-projection', ResultsProjectionModule, platform),
    ]);

    const reversed = streams.flat().reverse();
    for (const event of [...reversed, ...reversed]) await bus.deliver(event);

    // A listing reads the read models as they are, without catching up from the log.
    const listed = await bus.ask(Results.runs, caller, {});
    expect(listed.items).toMatchObject([{ id: runId, status: 'finished', outcome: 'passed', counts }]);
    expect(standIn.requests).toEqual({ customer: [], agent: [], judge: [] });
    expect(await streamsOf(store)).toEqual(streams);
    const conversations = await bus.ask(Results.conversations, caller, { runId });
    await bus.ask(Histories.rebuild, caller, {});
    expect(await bus.ask(Results.runs, caller, {})).toEqual(listed);
    expect(await bus.ask(Results.conversations, caller, { runId })).toEqual(conversations);
  });
});

import { Injectable } from '@nestjs/common';
import { Bus } from '@greenroom/backend';
import {
  Connectors,
  isService,
  TOOL_ENDPOINT,
  ToolTokens,
  type Connector,
  type ToolEndpoint,
} from '@greenroom/connectors';
import { FaultError, idOf, runIdOf, type Stream } from '@greenroom/contracts';
import type { Model } from '@greenroom/definitions';
import { ModelClients, Redactor } from '@greenroom/models';
import { Secrets } from '@greenroom/secrets';
import { ToolEndpoints } from '../tools/tool-endpoints.ts';
import { interruptedBy, type Ending } from './next-move.ts';
import type { Simulation } from './simulation.ts';

export type Setup = Omit<Simulation, 'connector' | 'model' | 'endpointEpoch'> & {
  stream: Stream;
  customerModel?: Model;
  judgeModel?: Model;
};

type SecretHolders = Pick<Setup, 'stream' | 'agent' | 'customerModel' | 'judgeModel'>;

const NO_MODEL = "This scenario needs a model. Set GREENROOM_MODEL, or the suite's `models.customer`.";

/** Tells the agent whose test this is. A chat belongs to no run. */
const headersFor = (stream: Stream): Record<string, string> => ({
  'greenroom-tenant-id': stream.tenant,
  ...(stream.stream.startsWith('attempt/') && {
    'greenroom-run-id': runIdOf(stream),
    'greenroom-attempt-id': idOf(stream),
  }),
});

/** Connects a conversation to its agent and model for as long as it is played. */
@Injectable()
export class Simulations {
  private readonly tokens: ToolTokens;

  constructor(
    private readonly bus: Bus,
    private readonly connectors: Connectors,
    private readonly models: ModelClients,
    private readonly endpoints: ToolEndpoints,
    secrets: Secrets,
  ) {
    this.tokens = new ToolTokens(secrets);
  }

  /** A fault becomes the conversation's ending. */
  async with<T>(setup: Setup, work: (simulation: Simulation, tools?: ToolEndpoint) => Promise<T>): Promise<T | Ending> {
    const { stream, agent, customerModel, interruption } = setup;
    const model = async () => {
      if (!customerModel) throw new FaultError({ source: 'greenroom', kind: 'rejected', message: NO_MODEL });
      return this.models.forModel(stream.tenant, customerModel);
    };
    const endpointEpoch = () => this.bus.epochOf(TOOL_ENDPOINT);
    try {
      interruption.signal.throwIfAborted();
      const connector = await this.connectors.for(stream.tenant, agent);
      // What a reply can show decides which evidence must come by the tool endpoint.
      const asRead = connector.replyPaths ? { ...agent, reply: connector.replyPaths } : agent;
      const simulation = { ...setup, agent: asRead, headers: headersFor(stream), model, endpointEpoch, connector };
      setup.journal.redactor = await this.redactorFor(setup, connector);
      return await (isService(agent)
        ? this.endpoints.during(stream, simulation, (tools) => work(simulation, tools))
        : work(simulation));
    } catch (error) {
      const cause: unknown = interruption.signal.aborted ? interruption.signal.reason : error;
      if (cause instanceof FaultError) return interruptedBy(cause.fault);
      throw cause;
    }
  }

  /** Knows the keys of the agent and of the run's models, and the conversation's token. */
  async redactorFor(setup: SecretHolders, connector?: Connector): Promise<Redactor> {
    const { redactor } = connector ?? (await this.connectors.for(setup.stream.tenant, setup.agent));
    const tokens = isService(setup.agent) ? [this.tokens.for(setup.stream)] : [];
    return new Redactor(tokens, [redactor, ...(await this.modelRedactors(setup))]);
  }

  /** An agent may share a key with these models. One that is unusable is reported when it is needed, not here. */
  private async modelRedactors({ stream, customerModel, judgeModel }: SecretHolders): Promise<Redactor[]> {
    const models = [customerModel, judgeModel].filter((model) => model !== undefined);
    const clients = await Promise.allSettled(models.map((model) => this.models.forModel(stream.tenant, model)));
    return clients.flatMap((client) => {
      if (client.status === 'fulfilled') return client.value.redactor;
      if (client.reason instanceof FaultError) return [];
      throw client.reason;
    });
  }
}

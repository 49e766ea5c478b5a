import { Injectable } from '@nestjs/common';
import { EventLog } from '@greenroom/backend';
import { worldTextStream, type Caller } from '@greenroom/contracts';
import type { World } from '@greenroom/definitions';
import type { JsonObject } from '@greenroom/json';
import { readWorldText, storeWorldText } from '@greenroom/queries';
import type { Concealed } from '@greenroom/secrets';
import { loadWorld } from '@greenroom/suite-validation';
import { Concealer } from '../concealer.ts';
import type { Description } from './suite-state.ts';

type DescribedWorld = Pick<Description, 'world' | 'sandbox'>;

/** Turns a world as it is written into what a suite's description holds, and back. */
@Injectable()
export class SuiteWorlds {
  constructor(
    private readonly log: EventLog,
    private readonly concealer: Concealer,
  ) {}

  /** Refuses a world that does not load. Call `store` once the save is decided, and before the suite's commit. */
  async prepare(
    caller: Caller,
    suiteId: string,
    written?: World,
  ): Promise<Concealed<DescribedWorld> & { store(): Promise<void> }> {
    const { tenant } = caller;
    const { saved, texts = [] } = (await loadWorld(written, tenant)) ?? {};
    const { state: _state, code: _code, ...connection } = written ?? {};
    const sandbox = connection.url ? await this.concealer.sandbox(tenant, connection) : undefined;
    return {
      value: { world: saved, sandbox: sandbox?.value },
      keys: sandbox?.keys ?? [],
      store: async () => {
        for (const text of texts)
          await storeWorldText(this.log, worldTextStream(tenant, suiteId, text.id), text, caller);
      },
    };
  }

  /** The world as it was written, with references for its keys. */
  async read(tenant: string, suiteId: string, { world, sandbox }: DescribedWorld): Promise<World | undefined> {
    if (!world) return undefined;
    const read = async (id?: string) =>
      id && (await readWorldText(this.log, worldTextStream(tenant, suiteId, id), id)).text;
    const [state, code] = await Promise.all([read(world.stateId), read(world.codeId)]);
    return { ...sandbox, ...(state && { state: JSON.parse(state) as JsonObject }), ...(code && { code }) };
  }
}

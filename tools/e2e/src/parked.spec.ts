import { describe, expect, it } from '@jest/globals';
import { EMPTY } from '@greenroom/backend';
import { openEmbedded } from '@greenroom/backend-embedded';
import { OPERATOR_TENANT, parkedStream } from '@greenroom/contracts';
import { body } from '@greenroom/sdk';
import { useInstallation } from '@greenroom/testing';

describe('parked deliveries', () => {
  const greenroom = useInstallation('embedded');

  it('are listed for the operator, across tenants and a page at a time', async () => {
    const { client } = await greenroom.serve();
    const { id: tenant } = await body(client.POST('/v1/tenants', { body: { name: 'Shop' } }));
    await greenroom.service('gateway').kill('SIGTERM');

    const backend = await openEmbedded({ dataDir: greenroom.path('.greenroom'), subscriptions: {}, onFailure() {} });
    const parked = [tenant, tenant, OPERATOR_TENANT].map((owner, version) => ({
      tenant: owner,
      data: { consumer: 'simulator', stream: 'run/a', version, error: 'TypeError: a bug' },
    }));
    for (const { tenant: owner, data } of parked) {
      const stream = parkedStream(owner, `a.${data.version}`);
      await backend.log.append(stream, EMPTY, [{ type: 'DeliveryParked', data }], {
        actor: 'simulator',
        causation: '',
      });
    }
    await backend.close();

    await greenroom.serve();
    const page = (cursor?: string) =>
      body(client.GET('/v1/parked-deliveries', { params: { query: { limit: 2, cursor } } }));
    const first = await page();
    const second = await page(first.next);
    expect([...first.items, ...second.items]).toMatchObject(parked.map(({ tenant, data }) => ({ tenant, ...data })));
    expect(second.next).toBeUndefined();
  });
});

import { afterAll, beforeAll, expect, it, jest } from '@jest/globals';
import { body, type Schemas } from '@greenroom/sdk';
import { eventually, useStandIn } from '@greenroom/testing';
import { startInProcess, type InProcess } from './in-process.ts';

const standIn = useStandIn();
let greenroom: InProcess;
beforeAll(async () => void (greenroom = await startInProcess(() => 0.5)));
afterAll(() => greenroom.close());

it.each(['overwrite', 'erase'] as const)(
  'finishes an erasure whose `%s` failed, and passes audits meanwhile',
  async (step) => {
    const { client, backend } = greenroom;
    const { id: suiteId } = await body(
      client.PUT('/v1/suites', { body: standIn.suite({ name: step }) as Schemas['Suite'] }),
    );
    const params = { path: { suiteId } };
    const audit = async () => (await body(client.POST('/v1/audits', { body: {} }))).outcome;
    await audit();

    jest.spyOn(backend.log, step).mockRejectedValueOnce(new Error('The disk is full.'));
    await expect(client.DELETE('/v1/suites/{suiteId}', { params })).rejects.toMatchObject({ status: 500 });
    expect(await audit()).toBe('passed');
    await client.GET('/v1/suites');

    await eventually(() =>
      expect(client.GET('/v1/suites/{suiteId}/runs', { params })).rejects.toMatchObject({ status: 404 }),
    );
    expect(await backend.log.streams('operator', { prefix: `scenario/${suiteId}/`, limit: 1 })).toEqual([]);
    expect(await audit()).toBe('passed');
  },
);

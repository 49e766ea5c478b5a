import { setTimeout } from 'node:timers/promises';
import { afterEach, describe, expect, it, jest } from '@jest/globals';
import { EventTooNew } from '@greenroom/backend';
import { UPCASTERS } from '@greenroom/contracts';
import { eventually, MODES } from '@greenroom/testing';
import { append, collect, newStream, unwanted, useBackends, wanted } from './backends.ts';

const upgrade = (type: keyof typeof UPCASTERS) => jest.replaceProperty(UPCASTERS, type, [(data) => data]);

afterEach(() => void jest.restoreAllMocks());

describe.each(MODES)('an event from a later release, %s', (mode) => {
  const backends = useBackends(mode);

  it('is refused when read, and is whole after the upgrade', async () => {
    const [later, stream] = [await backends.open(), newStream()];
    const upgraded = upgrade('TextShared');
    await append(later, stream, [unwanted('new')]);
    await backends.close(later);
    upgraded.restore();

    const { log } = await backends.open();
    await expect(log.read(stream)).rejects.toThrow(EventTooNew);
    upgrade('TextShared');
    expect(await log.read(stream)).toMatchObject([{ schema: 2, data: { error: 'new' } }]);
  });

  it('stays owed until a process that knows it takes it', async () => {
    const [later, stream] = [await backends.open(), newStream()];
    const upgraded = upgrade('DeliveryParked');
    await append(later, stream, [wanted('new')]);
    await backends.close(later);
    upgraded.restore();

    if (mode === 'embedded') await expect(backends.open()).rejects.toThrow('upgrade Greenroom');
    else {
      const earlier = await backends.open();
      const handled = await collect(earlier, 'first', stream.tenant);
      await append(earlier, { ...stream, stream: 'test/old' }, [wanted('old')]);
      await eventually(() => expect(handled).toContain('old'));
      await setTimeout(500);
      expect(handled).toEqual(['old']);
      await backends.close(earlier);
    }

    upgrade('DeliveryParked');
    const handled = await collect(await backends.open(), 'first', stream.tenant);
    await eventually(() => expect(handled).toContain('new'));
  });
});

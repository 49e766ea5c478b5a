import { describe, expect, it } from '@jest/globals';
import { Refusal } from '@greenroom/errors';
import { eventually, MODES } from '@greenroom/testing';
import { append, collect, newStream, numbered, unwanted, useBackends, wanted } from './backends.ts';

describe.each(MODES)('the bus, %s', (mode) => {
  const backends = useBackends(mode);

  it('delivers to each consumer what it subscribes to, of any size, even if it starts later', async () => {
    const [backend, stream, large] = [await backends.open(), newStream(), 'é'.repeat(2 ** 21)];
    const first = await collect(backend, 'first', stream.tenant);
    await append(backend, stream, [unwanted('no'), wanted('small'), wanted(large)]);
    const second = await collect(backend, 'second', stream.tenant);
    for (const texts of [first, second]) {
      await eventually(() => expect(new Set(texts.map(({ length }) => length))).toEqual(new Set([5, large.length])));
    }
  });

  it('delivers again, and counts, until the handler succeeds', async () => {
    const [backend, stream, counts] = [await backends.open(30_000), newStream(), [] as number[]];
    await backend.bus.consume('first', async ({ tenant }, count) => {
      if (tenant === stream.tenant && counts.push(count) < 3) throw new Error('Not yet.');
    });
    await append(backend, stream, [wanted('1')]);
    await eventually(() => expect(counts).toEqual([1, 2, 3]));
  });

  it('keeps what was unfinished, and only that, for the next process', async () => {
    const [before, stream, taken] = [await backends.open(), newStream(), new Set<number>()];
    await before.bus.consume('first', async ({ tenant, version }) => {
      if (tenant === stream.tenant && taken.add(version) && version === 2) await new Promise(() => {});
    });
    const head = await append(before, stream, numbered(2).map(wanted));
    await eventually(() => expect(taken.size).toBe(2));
    await append(before, stream, [unwanted('3')], head);
    await backends.close(before);

    const texts = await collect(await backends.open(), 'first', stream.tenant);
    await eventually(() => expect(new Set(texts)).toEqual(new Set(['2'])));
  });

  it('has thousands of deliveries in hand at once', async () => {
    const [backend, stream, all] = [await backends.open(30_000), newStream(), Promise.withResolvers<void>()];
    const taken = new Set<number>();
    await backend.bus.consume('first', async ({ tenant, version }) => {
      if (tenant === stream.tenant && taken.add(version)) await all.promise;
    });
    await append(backend, stream, numbered(3000).map(wanted));
    await eventually(() => expect(taken.size).toBe(3000));
    all.resolve();
  });

  it('answers requests of any size, on any subject', async () => {
    const { bus } = await backends.open(30_000);
    await bus.answer('echo * >', async (payload) => payload);
    const large = { text: '😀'.repeat(1_500_000) };
    expect(JSON.stringify(await bus.request('echo * >', large)) === JSON.stringify(large)).toBe(true);
    expect(await bus.request('echo * >', [null])).toEqual([null]);
    expect(await bus.request('echo * >', undefined)).toBeUndefined();
  });

  it('passes on a refusal whole, and any other error as an error', async () => {
    const { bus } = await backends.open(30_000);
    const problems = [{ code: 'edited_elsewhere' as const, path: ['scenarios', 0], message: 'Give it a name.' }];
    await bus.answer('refuse', () => Promise.reject(new Refusal('edited_elsewhere', 'No.', problems)));
    await bus.answer('break', () => Promise.reject(new TypeError('A bug.')));
    const refusal = await bus.request('refuse', {}).catch((error: unknown) => error);
    expect(refusal).toBeInstanceOf(Refusal);
    expect(refusal).toMatchObject({ code: 'edited_elsewhere', kind: 'conflict', message: 'No.', problems });
    await expect(bus.request('break', {})).rejects.toThrow('A bug.');
    await expect(bus.request('break', {})).rejects.not.toBeInstanceOf(Refusal);
  });

  it('finishes a request that was taken, and is then unavailable', async () => {
    const { bus } = await backends.open(30_000);
    const [taken, finish] = [Promise.withResolvers<void>(), Promise.withResolvers<string>()];
    const stop = await bus.answer('slow', () => (taken.resolve(), finish.promise));
    const answer = bus.request('slow', {});
    await taken.promise;
    await stop();
    await expect(bus.request('slow', {})).rejects.toMatchObject({ kind: 'unavailable' });
    finish.resolve('done');
    expect(await answer).toBe('done');
  });
});

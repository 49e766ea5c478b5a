import { setTimeout } from 'node:timers/promises';
import { describe, expect, it } from '@jest/globals';
import { VersionConflict } from '@greenroom/backend';
import { eventually } from '@greenroom/testing';
import { append, collect, LEASE_MS, newStream, numbered, textOf, unwanted, useBackends, wanted } from './backends.ts';

describe('the cluster backend', () => {
  const backends = useBackends('cluster');

  /** The commands take effect, but answer that their write concern timed out. */
  const timeOut = (times: number, ...failCommands: string[]) =>
    backends.servers.mongoCommand({
      configureFailPoint: 'failCommand',
      mode: { times },
      data: { failCommands, writeConcernError: { code: 64, errmsg: 'timed out', errInfo: { wtimeout: true } } },
    });

  it('spreads work over replicas', async () => {
    const [one, other, stream] = [await backends.open(), await backends.open(), newStream()];
    const shares = [await collect(one, 'first', stream.tenant), await collect(other, 'first', stream.tenant)];
    await append(one, stream, numbered(40).map(wanted));
    await eventually(() => expect(new Set(shares.flat()).size).toBe(40));
    for (const share of shares) expect(share.length).toBeGreaterThan(10);
  });

  it('waits for an answer for as long as its maker lives, and no longer', async () => {
    const [asker, maker] = [await backends.open(), await backends.open()];
    await maker.bus.answer('slow', () => setTimeout(4 * LEASE_MS, 'done'));
    const doomed = await backends.open();
    await doomed.bus.answer('doomed', () => backends.close(doomed));
    expect(await Promise.allSettled([asker.bus.request('slow', {}), asker.bus.request('doomed', {})])).toMatchObject([
      { value: 'done' },
      { reason: { kind: 'unavailable' } },
    ]);
  });

  it('knows its own commit after a write that timed out, and delivers it', async () => {
    const [backend, stream] = [await backends.open(), newStream()];
    const texts = await collect(backend, 'first', stream.tenant);
    await timeOut(2, 'insert');
    const tries = await Promise.allSettled([
      append(backend, stream, [wanted('1')]),
      append(backend, stream, [wanted('2')]),
    ]);
    expect(tries).toMatchObject([{ status: 'fulfilled' }, { reason: expect.any(VersionConflict) }]);
    expect((await backend.log.read(stream)).map(textOf)).toEqual(['1']);
    await eventually(() => expect(texts).toContain('1'));
  });

  it('knows its own large commit and its own document after a time-out', async () => {
    const [backend, stream] = [await backends.open(), newStream()];
    await timeOut(1, 'commitTransaction');
    await append(backend, stream, numbered(600).map(unwanted));
    expect(await backend.log.read(stream)).toHaveLength(600);
    await timeOut(1, 'update');
    expect(await backend.documents.put(stream.tenant, 'notes', { key: 'a', version: 1, value: 1 })).toBe(true);
  });

  it('writes on through a restart of MongoDB', async () => {
    const [backend, stream] = [await backends.open(), newStream()];
    const head = await append(backend, stream, [unwanted('1')]);
    await backends.servers.mongodb.kill();
    await Promise.all([append(backend, stream, [unwanted('2')], head), backends.servers.mongodb.start()]);
    expect((await backend.log.read(stream)).map(textOf)).toEqual(['1', '2']);
  });

  it('delivers what was committed while NATS was down, by a writer that is gone', async () => {
    const [writer, reader, stream] = [await backends.open(), await backends.open(), newStream()];
    const texts = await collect(reader, 'first', stream.tenant);
    await backends.servers.nats.kill();
    await append(writer, stream, [wanted('1')]);
    await backends.close(writer);
    await backends.servers.nats.start();
    await eventually(() => expect(texts).toContain('1'));
  });

  it('after NATS is wiped, delivers what was owed and nothing that was done', async () => {
    const [before, stream] = [await backends.open(), newStream()];
    const done = await collect(before, 'first', stream.tenant);
    const head = await append(before, stream, [wanted('1')]);
    await eventually(() => expect(done).toContain('1'));
    await backends.close(before);

    const after = await backends.open();
    const first = await collect(after, 'first', stream.tenant);
    await backends.servers.wipeNats();
    await append(after, stream, [wanted('2')], head);
    await eventually(() => expect(new Set(first)).toEqual(new Set(['2'])));
    const second = await collect(after, 'second', stream.tenant);
    await eventually(() => expect(new Set(second)).toEqual(new Set(['1', '2'])));
  });

  it('delivers a message that NATS holds but its consumer has passed over', async () => {
    const [backend, stream] = [await backends.open(), newStream()];
    const texts = await collect(backend, 'first', stream.tenant);
    const head = await append(backend, stream, numbered(5).map(wanted));
    await eventually(() => expect(new Set(texts).size).toBe(5));
    // NATS saves a consumer's position a little after the acknowledgements.
    await setTimeout(LEASE_MS);
    await backends.servers.loseNatsMessages();
    await append(backend, stream, [wanted('6')], head);
    await eventually(() => expect(texts).toContain('6'));
  });

  it('refuses an event that MongoDB cannot hold', async () => {
    const appending = append(await backends.open(), newStream(), [unwanted('x'.repeat(2 ** 24))]);
    await expect(appending).rejects.toMatchObject({ kind: 'too_large' });
  });
});

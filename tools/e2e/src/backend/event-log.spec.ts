import { describe, expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { EMPTY, hashOf, headOf, VersionConflict } from '@greenroom/backend';
import { newId } from '@greenroom/contracts';
import { eventually, MODES } from '@greenroom/testing';
import { append, newStream, numbered, textOf, unwanted, useBackends } from './backends.ts';

describe.each(MODES)('the event log, %s', (mode) => {
  const backends = useBackends(mode);

  it('keeps a hash chain of exactly the lines that were appended, across a restart', async () => {
    const [before, stream] = [await backends.open(), newStream()];
    const texts = ['plain', 'line\nbreak \0 \ud800 😀', '{"$set":1}'];
    await append(before, stream, [unwanted('last')], await append(before, stream, texts.map(unwanted)));
    await backends.close(before);

    const { log } = await backends.open();
    const events = await log.read(stream);
    expect(events.map(textOf)).toEqual([...texts, 'last']);
    expect(events.map(({ previous }) => previous)).toEqual([
      '',
      ...events.slice(0, -1).map(({ line }) => hashOf(line)),
    ]);
    expect(await log.last(stream)).toEqual(events[3]);
    expect(await log.last(newStream())).toBeUndefined();
  });

  it('begins many streams at once, leaves alone those that are there, and reads their first events', async () => {
    const [backend, tenant] = [await backends.open(), newId()];
    const [old, added, absent] = [newStream(tenant), newStream(tenant), newStream(tenant)];
    await append(backend, old, ['kept', 'second'].map(unwanted));
    const firsts = [old, added, added].map((stream) => [stream, unwanted('new')] as const);
    await backend.log.beginAll(firsts, { actor: 'test', causation: 'test' });

    const events = await backend.log.firstEvents(tenant, [added.stream, absent.stream, old.stream]);
    expect(events.map((event) => event && textOf(event))).toEqual(['new', undefined, 'kept']);
    expect(await backend.log.read(added)).toEqual([events[0]]);
    expect(await backend.log.firstEvents(newId(), [old.stream])).toEqual([undefined]);
  });

  it('lets exactly one of many writers at one version through', async () => {
    const [backend, stream] = [await backends.open(), newStream()];
    const tries = await Promise.allSettled(
      numbered(20).map((text) => append(backend, stream, [unwanted(text), unwanted(text)])),
    );
    const refused = tries.flatMap((result) => (result.status === 'rejected' ? [result.reason as unknown] : []));
    expect(refused).toEqual(Array(19).fill(expect.any(VersionConflict)));
    const winner = String(tries.findIndex(({ status }) => status === 'fulfilled') + 1);
    expect((await backend.log.read(stream)).map(textOf)).toEqual([winner, winner]);
  });

  it('refuses a writer whose head is in the middle of a commit', async () => {
    const [backend, stream] = [await backends.open(), newStream()];
    await append(backend, stream, numbered(3).map(unwanted));
    const [first] = await backend.log.read(stream, { limit: 1 });
    await expect(append(backend, stream, [unwanted('late')], headOf(first))).rejects.toThrow(VersionConflict);
    expect((await backend.log.read(stream)).map(textOf)).toEqual(numbered(3));
  });

  it('reads any range, however the commits fall', async () => {
    const backend = await backends.open();
    const commits = fc.array(fc.oneof(fc.integer({ min: 1, max: 4 }), fc.constantFrom(250, 251, 520)), {
      maxLength: 4,
    });
    const ranges = fc.array(fc.record({ after: fc.nat(800), limit: fc.integer({ min: 1, max: 600 }) }), {
      minLength: 5,
    });
    const property = fc.asyncProperty(commits, ranges, async (sizes, wantedRanges) => {
      const [stream, texts] = [newStream(), numbered(sizes.reduce((sum, size) => sum + size, 0))];
      let head = EMPTY;
      for (const size of sizes) {
        head = await append(backend, stream, texts.slice(head.version, head.version + size).map(unwanted), head);
      }
      const pages = await Promise.all(wantedRanges.map((range) => backend.log.read(stream, range)));
      expect(pages.map((page) => page.map(textOf))).toEqual(
        wantedRanges.map(({ after, limit }) => texts.slice(after, after + limit)),
      );
    });
    await fc.assert(property, { seed: 1, numRuns: 25 });
  });

  it('stores a commit of 20,000 events whole, or not at all', async () => {
    const [backend, stream] = [await backends.open(), newStream()];
    const large = (mark: string) => Array(20_000).fill(unwanted(mark.repeat(600)));
    const tries = await Promise.allSettled([append(backend, stream, large('a')), append(backend, stream, large('b'))]);
    expect(tries.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
    const events = (await Array.fromAsync(backend.log.pages(stream))).flat();
    expect([events.length, new Set(events.map(textOf)).size]).toEqual([20_000, 1]);
  });

  it("lists a tenant's streams by prefix, a page at a time, and keeps tenants apart", async () => {
    const [backend, tenant] = [await backends.open(), newId()];
    for (const stream of ['run/b', 'run/a.1', 'run/a', 'runs/a', 'plan/a']) {
      await append(
        backend,
        { tenant, stream },
        [unwanted('2')],
        await append(backend, { tenant, stream }, [unwanted('1')]),
      );
    }
    await append(backend, { tenant: `${tenant}x`, stream: 'run/c' }, [unwanted('other')]);
    expect(await backend.log.streams(tenant, { prefix: 'run/', limit: 2 })).toEqual(['run/a', 'run/a.1']);
    expect(await backend.log.streams(tenant, { prefix: 'run/', after: 'run/a', limit: 9 })).toEqual([
      'run/a.1',
      'run/b',
    ]);
    expect(await backend.log.read({ tenant, stream: 'run/c' })).toEqual([]);
  });

  it('erases streams by prefix, for one tenant', async () => {
    const [backend, tenant, other] = [await backends.open(), newId(), newId()];
    for (const owner of [tenant, other]) {
      for (const stream of ['attempt/a.1', 'attempt/a.2', 'attempt/ab.1'])
        await append(backend, { tenant: owner, stream }, [unwanted('1')]);
    }
    await backend.log.erase(tenant, 'attempt/a.');
    expect(await backend.log.streams(tenant, { prefix: '', limit: 9 })).toEqual(['attempt/ab.1']);
    expect(await backend.log.streams(other, { prefix: '', limit: 9 })).toHaveLength(3);
  });

  it('appends nothing to an erased run or tenant', async () => {
    const [backend, tenant] = [await backends.open(), newId()];
    const appendTo = (stream: string) => append(backend, { tenant, stream }, [unwanted('1')]);
    backend.log.erased.add({ tenant, runId: 'a' });
    await expect(appendTo('attempt/a.0.1')).rejects.toMatchObject({ kind: 'not_found' });
    await appendTo('attempt/ab.0.1');
    backend.log.erased.add({ tenant });
    await expect(appendTo('suite/s')).rejects.toMatchObject({ kind: 'not_found' });
  });

  it('notifies watchers when their stream grows', async () => {
    const [backend, stream] = [await backends.open(), newStream()];
    let seen: string[] = [];
    const head = await append(backend, stream, [unwanted('1')]);
    const unwatch = backend.log.watch(
      stream,
      () => void backend.log.read(stream).then((all) => (seen = all.map(textOf))),
    );
    await append(backend, stream, [unwanted('3')], await append(backend, stream, [unwanted('2')], head));
    await eventually(() => expect(seen).toEqual(numbered(3)));
    unwatch();
  });

  it('is followed with no gap or repeat while it grows', async () => {
    const [backend, stream, texts] = [await backends.open(), newStream(), numbered(60)];
    const writing = (async () => {
      let head = EMPTY;
      for (const text of texts) head = await append(backend, stream, [unwanted(text)], head);
    })();
    const seen: string[] = [];
    for await (const page of backend.log.follow(stream, 0, new AbortController().signal)) {
      if (seen.push(...page.map(textOf)) >= texts.length) break;
    }
    await writing;
    expect(seen).toEqual(texts);
  });
});

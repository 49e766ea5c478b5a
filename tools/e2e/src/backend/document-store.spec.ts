import { describe, expect, it } from '@jest/globals';
import type { Collection, DocumentQuery } from '@greenroom/backend';
import { newId } from '@greenroom/contracts';
import { MODES } from '@greenroom/testing';
import { useBackends } from './backends.ts';

interface Pet {
  kind: string;
  legs: number;
  about: string;
}
const PETS: Collection<Pet> = 'pets';
const pet = (kind: string, legs = 4, about = ''): Pet => ({ kind, legs, about });

describe.each(MODES)('the document store, %s', (mode) => {
  const backends = useBackends(mode);

  it('keeps the latest version, whatever the order of the writes', async () => {
    const [{ documents }, tenant] = [await backends.open(), newId()];
    const put = (version: number, kind: string) => documents.put(tenant, PETS, { key: 'a', version, value: pet(kind) });
    expect([await put(2, 'cat'), await put(1, 'dog'), await put(2, 'eel'), await put(3, 'fox')]).toEqual([
      true,
      false,
      false,
      true,
    ]);
    await Promise.all([put(5, 'hen'), put(6, 'owl'), put(4, 'ant')]);
    expect(await documents.get(tenant, PETS, 'a')).toEqual({ key: 'a', version: 6, value: pet('owl') });
    expect(await documents.get(newId(), PETS, 'a')).toBeUndefined();
  });

  it('lets one of many compare-and-set writes through', async () => {
    const [{ documents }, tenant] = [await backends.open(), newId()];
    const kinds = ['cat', 'dog', 'eel', 'fox'];
    const won = await Promise.all(
      kinds.map((kind) => documents.put(tenant, PETS, { key: 'a', version: 1, value: pet(kind) })),
    );
    expect(kinds.filter((_, index) => won[index])).toEqual([(await documents.get(tenant, PETS, 'a'))?.value.kind]);
  });

  it("gives back any JSON, with users' keys as plain keys", async () => {
    const [{ documents }, tenant] = [await backends.open(), newId()];
    const jsons = [
      '{"__proto__":{"a":1},"$set":"x","a.b":2,"\\u0000":"\\ud800","_bsontype":"y"}',
      '"text"',
      '[1]',
      'null',
    ];
    for (const json of jsons) {
      await documents.put(tenant, 'any', { key: json, version: 1, value: JSON.parse(json) as unknown });
      expect(JSON.stringify((await documents.get(tenant, 'any', json))?.value)).toBe(json);
    }
  });

  it('loses none of several updates that race, and writes nothing for one that changes nothing', async () => {
    const [{ documents }, tenant] = [await backends.open(), newId()];
    const addLeg = () => documents.update(tenant, PETS, 'a', (stored) => pet('ant', (stored?.legs ?? 0) + 1));
    await Promise.all(Array.from({ length: 6 }, addLeg));
    for (const key of ['a', 'b']) await documents.update(tenant, PETS, key, (stored) => stored);
    expect(await documents.list(tenant, PETS, { limit: 10 })).toEqual([{ key: 'a', version: 6, value: pet('ant', 6) }]);
  });

  it('lists by the bytes of the keys, filtered and paged', async () => {
    const [{ documents }, tenant] = [await backends.open(), newId()];
    const pets = {
      'a/Z': pet('cat', 4, 'costs $5 (a.*b)'),
      'a/a': pet('hen', 2),
      'a/é': pet('cat', 3, 'très calme'),
      'a/😀': pet('cat'),
      b: pet('cat'),
    };
    for (const [key, value] of Object.entries(pets)) await documents.put(tenant, PETS, { key, version: 1, value });
    await documents.put(tenant, `${PETS}2`, { key: 'a/x', version: 1, value: pet('cat') });
    const keys = async (query: Partial<DocumentQuery<Pet>>) =>
      (await documents.list(tenant, PETS, { limit: 10, ...query })).map(({ key }) => key);

    expect(await keys({})).toEqual(Object.keys(pets));
    expect(await keys({ prefix: 'a/', after: 'a/Z', limit: 2 })).toEqual(['a/a', 'a/é']);
    expect(await keys({ prefix: 'a/', descending: true, after: 'a/é' })).toEqual(['a/a', 'a/Z']);
    expect(await keys({ prefix: 'a/', where: { kind: 'cat', legs: 4, about: undefined } })).toEqual(['a/Z', 'a/😀']);
    expect(await keys({ contains: { field: 'about', text: '$5 (a.*' } })).toEqual(['a/Z']);
    expect(await keys({ contains: { field: 'about', text: 'ès c' } })).toEqual(['a/é']);
    expect(await keys({ contains: { field: 'about', text: 'c.*s' } })).toEqual([]);
  });

  it('removes one key, a prefix or everything, for one tenant', async () => {
    const [{ documents }, tenant, other] = [await backends.open(), newId(), newId()];
    for (const owner of [tenant, other]) {
      for (const key of ['a', 'ab', 'b/1', 'b/2'])
        await documents.put(owner, PETS, { key, version: 1, value: pet('cat') });
    }
    await documents.remove(tenant, PETS, { key: 'a' });
    await documents.remove(tenant, PETS, { prefix: 'b/', where: { kind: 'cat' } });
    await documents.remove(tenant, PETS, { prefix: 'a', where: { kind: 'dog' } });
    expect((await documents.list(tenant, PETS, { limit: 9 })).map(({ key }) => key)).toEqual(['ab']);
    await documents.erase(tenant);
    expect(await documents.list(tenant, PETS, { limit: 9 })).toEqual([]);
    expect(await documents.list(other, PETS, { limit: 9 })).toHaveLength(4);
  });
});

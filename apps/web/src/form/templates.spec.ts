import { expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import type { Json, JsonObject } from '@greenroom/json';
import { filledResponse } from '@greenroom/worlds';
import { canLookUp, echoOf, lookedUpBy, lookUpOf } from './templates.ts';

const ECHO = echoOf('id');
const written = fc.string({ unit: fc.constantFrom(...'a7é$*@.[]{} -'), maxLength: 4 });
const path = fc.array(fc.oneof(written, fc.constant(ECHO)).filter(canLookUp), { minLength: 1, maxLength: 5 });

it('writes a look-up that a response fills with the chosen field, and reads it back', async () => {
  await fc.assert(
    fc.asyncProperty(path, written, (keys, id) => {
      const state = keys.reduceRight<Json>((value, key) => ({ [key === ECHO ? id : key]: value }), 42) as JsonObject;
      expect(filledResponse({ returns: lookUpOf(keys) }, { input: { id }, state }).output).toBe(42);
      expect(lookedUpBy(lookUpOf(keys))).toEqual(keys);
      return Promise.resolve();
    }),
    { seed: 1, numRuns: 500 },
  );
});

import { expect, it } from '@jest/globals';
import { Agent, AGENT_TYPES, hasField } from '@greenroom/definitions';
import { fieldsOf } from '@greenroom/validation';
import { has } from './agent-types.ts';

const FIELDS = [...fieldsOf(Agent).keys()] as (keyof Agent)[];

it.each(AGENT_TYPES)('offers for %s the fields that the server accepts', (type) =>
  expect(FIELDS.filter((field) => has(type, field))).toEqual(FIELDS.filter((field) => hasField(type, field))),
);

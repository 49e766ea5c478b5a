import type * as jest from '@jest/globals';
import { StandIn } from './stand-in.ts';

declare const beforeAll: typeof jest.beforeAll;
declare const afterEach: typeof jest.afterEach;
declare const afterAll: typeof jest.afterAll;

/** A stand-in for the enclosing `describe` or file, reset after each test. */
export function useStandIn(): StandIn {
  const standIn = new StandIn();
  beforeAll(() => standIn.start());
  afterEach(() => standIn.reset());
  afterAll(() => standIn.close());
  return standIn;
}

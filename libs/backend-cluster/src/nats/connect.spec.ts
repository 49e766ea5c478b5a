import { describe, expect, it } from '@jest/globals';
import { optionsOf } from './connect.ts';

describe('the NATS address', () => {
  it.each([
    ['nats://a:4222', { servers: ['a:4222'] }],
    ['nats://token@a:4222', { servers: ['a:4222'], token: 'token' }],
    ['tls://ann:p%40ss@a:4222, tls://b:4222', { servers: ['a:4222', 'b:4222'], user: 'ann', pass: 'p@ss', tls: {} }],
  ])('%s', (url, options) => expect(optionsOf(url)).toEqual(options));

  it('needs a scheme', () => expect(() => optionsOf('localhost:4222')).toThrow('must look like'));
});

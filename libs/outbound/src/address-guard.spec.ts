import { describe, expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { publicOr } from './address-guard.ts';

describe('publicOr', () => {
  const isPublic = publicOr([]);

  it.each(['8.8.8.8', '172.32.0.1', '2606:4700::1111', '::ffff:8.8.8.8'])('allows %s', (address) => {
    expect(isPublic(address)).toBe(true);
  });

  it.each([
    '0.0.0.0',
    '127.0.0.1',
    '10.1.2.3',
    '172.16.0.1',
    '192.168.1.1',
    '169.254.1.1',
    '100.64.0.1',
    '224.0.0.1',
    '::',
    '::1',
    'fe80::1',
    'fd00::1',
    '::ffff:7f00:1',
    '::7f00:1',
    '64:ff9b::a00:1',
    '2002:a00:1::',
  ])('refuses %s', (address) => {
    expect(isPublic(address)).toBe(false);
  });

  it('allows the given ranges and no more', () => {
    const allows = publicOr(['10.8.0.0/16', 'fd00::/8', '192.168.1.7']);
    expect(['10.8.3.4', '::ffff:10.8.3.4', 'fd12::1', '192.168.1.7'].filter((each) => !allows(each))).toEqual([]);
    expect(['10.9.0.1', 'fc00::1', '192.168.1.8'].filter(allows)).toEqual([]);
  });

  it('names the setting when a range is mistyped', () => {
    expect(() => publicOr(['10.8.0/33'])).toThrow('GREENROOM_ALLOWED_RANGES: 10.8.0/33 is not a range');
  });

  it('treats an IPv4 address and its mapped form alike', () =>
    fc.assert(
      fc.property(fc.ipV4(), (address) => isPublic(address) === isPublic(`::ffff:${address}`)),
      { seed: 1 },
    ));
});

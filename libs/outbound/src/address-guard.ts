import { lookup } from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import ipaddr from 'ipaddr.js';
import { buildConnector } from 'undici';
import { Refusal } from '@greenroom/errors';
import { OutboundError } from './outbound-error.ts';

export type AddressRule = (address: string) => boolean;

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');

function parseRange(range: string) {
  const cidr = range.includes('/') ? range : `${range}/${range.includes(':') ? 128 : 32}`;
  if (ipaddr.IPv4.isValidCIDRFourPartDecimal(cidr) || ipaddr.IPv6.isValidCIDR(cidr)) return ipaddr.parseCIDR(cidr);
  throw new Refusal('invalid', `GREENROOM_ALLOWED_RANGES: ${range} is not a range. Write it like 10.8.0.0/16.`);
}

export type Range = ReturnType<typeof ipaddr.parseCIDR>;

export const isInAny = (address: Range[0], ranges: Range[]): boolean =>
  ranges.some(([base, bits]) => base.kind() === address.kind() && address.match(base, bits));

/** Allows public addresses, and those in `ranges` (CIDR, or single addresses). */
export function publicOr(ranges: string[]): AddressRule {
  const allowed = ranges.map(parseRange);
  return (text) => {
    // `process` turns an IPv4-mapped IPv6 address into the IPv4 one that a socket would reach.
    const address = ipaddr.process(text);
    const isPublic = address.range() === 'unicast' && (address.kind() === 'ipv4' || address.match(GLOBAL_IPV6));
    return isPublic || isInAny(address, allowed);
  };
}

const refusal = (host: string) =>
  new OutboundError(
    'refused',
    `${host} is not a public address. The operator can allow its range in GREENROOM_ALLOWED_RANGES.`,
  );

/** Checks the very address that is connected to, so a name cannot change between the check and the connection. */
export function guardedConnector(allows: AddressRule): buildConnector.connector {
  const guardedLookup: LookupFunction = (host, options, done) =>
    lookup(host, { ...options, all: true }, (error, found) => {
      if (error) return done(error, []);
      const permitted = found.filter(({ address }) => allows(address));
      const [first] = permitted;
      if (!first) done(refusal(host), []);
      else if (options.all) done(null, permitted);
      else done(null, first.address, first.family);
    });
  const connect = buildConnector({ lookup: guardedLookup });

  // Node looks up no literal address.
  return (options, done) =>
    isIP(options.hostname) && !allows(options.hostname)
      ? queueMicrotask(() => done(refusal(options.hostname), null))
      : connect(options, done);
}

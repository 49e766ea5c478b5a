// Which addresses one tenant may reach through a connection. Its answers name further ones, in a link to poll or in
// an A2A card, and a tenant may have written those.
import { httpOriginOf, namesTenant, writtenPathOf, type Connection } from '@greenroom/definitions';

interface Area {
  origin: string;
  /** This path, and all below it. */
  path: string;
  /** The query's fields that name the tenant. */
  query: [string, string][];
}

/** Servers and proxies differ on what they decode before they resolve `..`, so no layer of encoding may hide one. */
function climbs(path: string): boolean {
  const decoded = path.replace(/%(?:25)*(2e|2f|5c|3b)/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
  return /[/\\]\.\.([/\\;]|$)/.test(decoded);
}

/** `isDivided` says that tenants have paths of their own, so an address that names none must not open the whole host. */
function areaOf(address: string, isDivided: boolean, fill: (address: string) => string): Area {
  const segments = writtenPathOf(address).split('/');
  const afterTenant = segments.findLastIndex(namesTenant) + 1;
  const firstOpen = segments.findIndex((segment) => segment.includes('{{') && !namesTenant(segment));
  const fixed = isDivided ? segments.slice(0, afterTenant || (firstOpen < 0 ? undefined : firstOpen)) : [];
  const origin = httpOriginOf(address);
  const query = new URL(fill(address)).searchParams;
  const fields = [...new URL(address).searchParams].filter(([, text]) => namesTenant(text));
  return {
    origin,
    path: new URL(origin + fill(fixed.join('/'))).pathname.replace(/\/$/, ''),
    query: fields.map(([field]) => [field, query.get(field)!]),
  };
}

/** `fill` puts the tenant's ids into an address. */
export function reachOf(connection: Connection, fill: (address: string) => string): (url: URL) => boolean {
  const { url, baseUrl, session, poll } = connection;
  const addresses = [url, baseUrl, session?.url, poll?.url].filter((address) => address !== undefined);
  const isDivided = addresses.some((address) => namesTenant(writtenPathOf(address)));
  const areas = addresses.map((address) => areaOf(address, isDivided, fill));
  const query = areas.flatMap((area) => area.query);
  return (target) =>
    !climbs(target.pathname) &&
    query.every(([field, own]) => target.searchParams.getAll(field).every((given) => given === own)) &&
    areas.some(({ origin, path }) => httpOriginOf(target) === origin && `${target.pathname}/`.startsWith(`${path}/`));
}

import { expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { withTenant, type Connection } from '@greenroom/definitions';
import { reachOf } from './reach.ts';

const HOST = 'https://agents.example';

function reaches(fields: Partial<Connection>) {
  const allows = reachOf({ tenants: 'all', type: 'http', ...fields }, (address) => withTenant(address, () => 'acme'));
  return (address: string) => allows(new URL(address, HOST));
}

it("keeps to the tenant's own path, and to the other addresses as they are written", () => {
  const allows = reaches({
    url: `${HOST}/t/{{tenant.id}}/chat`,
    session: { url: `${HOST}/sessions` },
    poll: { url: `${HOST}/jobs/{{accepted.id}}` },
  });
  const inside = ['/t/acme/chat', '/t/acme', '/t/acme/jobs/1', '/sessions', '/jobs/7', 'wss://agents.example/t/acme'];
  const outside = ['/', '/t/acme2/chat', '/t/other/chat', '/t/acme/../other', '/admin', `${HOST}:8443/t/acme/chat`];
  expect(inside.filter((address) => !allows(address))).toEqual([]);
  expect(outside.filter(allows)).toEqual([]);
});

it("keeps to the origin when the path names no tenant, and to the tenant's own query", () => {
  const allows = reaches({ url: `${HOST}/chat?org=org-{{tenant.id}}` });
  expect(['/chat?org=org-acme', '/jobs/1'].map(allows)).toEqual([true, true]);
  expect(['/chat?org=org-b', '/chat?org=org-acme&org=org-b', 'https://other.example/'].filter(allows)).toEqual([]);
});

it('allows no path that leaves the tenant once a server has decoded it, however often', async () => {
  const allows = reaches({ url: `${HOST}/t/{{tenant.id}}/chat` });
  const pieces = fc.array(fc.constantFrom('..', '.', '/', '\\', '%2e', '%2E%2e', '%2F', '%5c', '%252e', '%252f', 'b'));
  await fc.assert(
    fc.asyncProperty(pieces, async (parts) => {
      const { pathname } = new URL(`/t/acme/${parts.join('')}`, HOST);
      const resolved = new URL(HOST + decodeURIComponent(decodeURIComponent(pathname))).pathname;
      expect(!allows(HOST + pathname) || resolved.startsWith('/t/acme/')).toBe(true);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

import dns from 'node:dns';
import { afterEach, beforeEach, describe, expect, it, jest } from '@jest/globals';
import { OPERATOR_TENANT } from '@greenroom/contracts';
import { readSettings } from '@greenroom/settings';
import { serveOnLoopback, startForwardProxy, type ForwardProxy } from '@greenroom/testing';

// Every name leads to loopback, so that a request which avoids the proxy stays on this machine.
const { lookup } = dns;
jest
  .spyOn(dns, 'lookup')
  .mockImplementation(((_: string, ...rest: [dns.LookupOptions, () => void]) => lookup('127.0.0.1', ...rest)) as never);
jest.unstable_mockModule('node:dns', () => ({ lookup: dns.lookup }));
const { Outbound } = await import('./outbound.ts');
const { ProxyDispatcher } = await import('./proxy.ts');

describe('with a proxy', () => {
  const opened: { close(): Promise<void> }[] = [];
  let proxy: ForwardProxy;
  let port: string;
  beforeEach(async () => {
    const server = await serveOnLoopback((request, response) => response.end(`Hello from ${request.headers.host}`));
    proxy = await startForwardProxy();
    ({ port } = new URL(server.url));
    opened.push(server, proxy);
  });
  afterEach(() => Promise.all(opened.splice(0).map((each) => each.close())));

  function get(origin: string, environment: NodeJS.ProcessEnv, tenant = OPERATOR_TENANT) {
    const outbound = new Outbound(readSettings(environment));
    opened.push({ close: () => outbound.onApplicationShutdown() });
    return outbound.for(tenant).request({ url: new URL(`${origin}:${port}/chat`) });
  }

  it.each(['HTTP_PROXY', 'http_proxy'])(
    "the operator's requests go through %s, with or without its scheme",
    async (name) => {
      for (const url of [proxy.url, proxy.url.replace('http://', '')])
        expect(await get('http://agent.test', { [name]: url })).toMatchObject({
          text: `Hello from agent.test:${port}`,
        });
      expect(proxy.seen).toEqual(Array(2).fill(`GET http://agent.test:${port}/chat`));
    },
  );

  it.each([
    ['http://127.0.0.1', ''],
    ['http://localhost', ''],
    ['http://agent.localhost', ''],
    ['http://[::ffff:127.0.0.1]', ''],
    ['http://agent.corp.test', 'example.com, .corp.test'],
    ['http://agent.test', '*'],
  ])('%s is reached directly when NO_PROXY is "%s"', async (origin, NO_PROXY) => {
    expect(await get(origin, { HTTP_PROXY: proxy.url, NO_PROXY })).toMatchObject({ status: 200 });
    expect(proxy.seen).toEqual([]);
  });

  it('a WebSocket goes through a tunnel, even without TLS', async () => {
    const outbound = new Outbound(readSettings({ HTTP_PROXY: proxy.url }));
    opened.push({ close: () => outbound.onApplicationShutdown() });
    const socket = outbound.for(OPERATOR_TENANT).socket({ url: new URL(`ws://agent.test:${port}/chat`) });
    expect(await socket.handshake()).toMatchObject({ status: 200 });
    expect(proxy.seen).toEqual([`CONNECT agent.test:${port}`]);
  });

  it('NO_PROXY takes ranges', () => {
    const dispatcher = new ProxyDispatcher({ HTTP_PROXY: proxy.url, NO_PROXY: 'corp.test,10.0.0.0/8 fd00::/8' }, {});
    const hosts = ['10.1.2.3', '[fd00::7]', '127.8.0.1', '11.1.2.3', '[2001:db8::1]', 'notlocalhost'];
    expect(hosts.filter((host) => dispatcher.isDirect(new URL(`http://${host}`)))).toEqual(hosts.slice(0, 3));
  });

  it('a tenant cannot reach a private address through it', async () => {
    const environment = { HTTP_PROXY: proxy.url, HTTPS_PROXY: proxy.url };
    for (const origin of ['http://agent.test', 'https://agent.test'])
      await expect(get(origin, environment, 'acme')).rejects.toThrow('agent.test is not a public address');
    expect(proxy.seen).toEqual([]);
  });

  it.each(['http', 'https'])(
    'a refused password for an %s address is blamed on the proxy, and not repeated',
    async (scheme) => {
      const failed = get(`${scheme}://agent.test`, { HTTP_PROXY: proxy.url.replace('team', 'guest') });
      await expect(failed).rejects.toThrow(
        /The proxy for agent.test:\d+ wants a user and password|Proxy response \(407\).* Check HTTPS_PROXY/,
      );
      await expect(failed).rejects.not.toThrow('of-the-proxy');
    },
  );

  it('an address that is no proxy is refused at the start', () => {
    expect(() => readSettings({ https_proxy: 'ftp://proxy.test' })).toThrow('The environment has mistakes.');
  });
});

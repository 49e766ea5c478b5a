import { afterEach, describe, expect, it } from '@jest/globals';
import { OPERATOR_TENANT } from '@greenroom/contracts';
import { readSettings } from '@greenroom/settings';
import { serveOnLoopback, type LoopbackHandler } from '@greenroom/testing';
import { HttpClient } from './http-client.ts';
import { Outbound } from './outbound.ts';

const opened: { close(): Promise<void> }[] = [];
afterEach(() => Promise.all(opened.splice(0).map((each) => each.close())));

async function serve(handle: LoopbackHandler) {
  const seen: { path?: string; method?: string; key: unknown; body: string }[] = [];
  const server = await serveOnLoopback((request, response, body) => {
    seen.push({ path: request.url, method: request.method, key: request.headers['x-key'], body });
    return handle(request, response, body);
  });
  opened.push(server);
  return { url: new URL(server.url), seen };
}

function clientOf(tenant: string, ranges?: string) {
  const outbound = new Outbound(readSettings({ GREENROOM_ALLOWED_RANGES: ranges }));
  opened.push({ close: () => outbound.onApplicationShutdown() });
  return outbound.for(tenant);
}

const hello: LoopbackHandler = (_, response) => response.end('héllo');
const redirectTo =
  (location: string, status = 307): LoopbackHandler =>
  (request, response) =>
    request.url === '/' ? response.writeHead(status, { location }).end('moved') : response.end('arrived');

describe('the address guard', () => {
  it.each(['127.0.0.1', 'localhost', '[::ffff:127.0.0.1]', '2130706433'])('keeps a tenant from %s', async (host) => {
    const { url, seen } = await serve(hello);
    url.hostname = host;
    await expect(clientOf('acme').request({ url })).rejects.toMatchObject({ failure: 'refused', sent: false });
    await expect(clientOf('acme').fetcher()(url)).rejects.toThrow('is not a public address');
    expect(seen).toEqual([]);
  });

  it("lets through the operator's tenant, and ranges that the operator allows", async () => {
    const { url } = await serve(hello);
    expect(await clientOf(OPERATOR_TENANT).request({ url })).toMatchObject({ status: 200, text: 'héllo' });
    url.hostname = 'localhost';
    expect(await clientOf('acme', '10.0.0.0/8, 127.0.0.1').request({ url })).toMatchObject({ text: 'héllo' });
  });

  it('checks the address that a redirect leads to', async () => {
    const target = await serve(hello);
    const { url } = await serve(redirectTo(target.url.href));
    let connections = 0;
    const client = new HttpClient(() => ++connections === 1);
    opened.push(client);
    await expect(client.request({ url })).rejects.toMatchObject({ failure: 'refused' });
    expect(target.seen).toEqual([]);
  });
});

describe('redirects', () => {
  const headers = { 'x-key': 'secret' };

  it('keep the method, headers and body within an origin', async () => {
    const { url, seen } = await serve(redirectTo('/next'));
    expect(await clientOf(OPERATOR_TENANT).request({ url, headers, body: '{}' })).toMatchObject({ text: 'arrived' });
    expect(seen[1]).toEqual({ path: '/next', method: 'POST', key: 'secret', body: '{}' });
  });

  it('carry no header and no body to another origin', async () => {
    const target = await serve(hello);
    const { url } = await serve(redirectTo(target.url.href));
    const client = clientOf(OPERATOR_TENANT);
    expect(await client.request({ url, headers, body: 'client_secret=1' })).toMatchObject({ status: 307 });
    expect(await (await client.fetcher()(url, { headers })).text()).toBe('héllo');
    expect(target.seen).toEqual([{ path: '/', method: 'GET', key: undefined, body: '' }]);
  });

  it('end when they go in a circle, or are not wanted', async () => {
    const { url, seen } = await serve(redirectTo('/'));
    const client = clientOf(OPERATOR_TENANT);
    expect(await client.request({ url, followRedirects: false })).toMatchObject({ status: 307, text: 'moved' });
    expect(await client.request({ url })).toMatchObject({ status: 307 });
    expect(seen).toHaveLength(1 + 6);
  });
});

describe('failures', () => {
  it.each<[string, LoopbackHandler, object]>([
    ['too_large', (_, response) => response.end('x'.repeat(101)), { maxBytes: 100 }],
    ['timeout', (_, response) => response.write('never ends'), { timeoutMs: 50 }],
    ['cut', (_, response) => response.write('half', () => response.destroy()), {}],
  ])('name an answer that is %s, buffered or streamed', async (failure, handle, limits) => {
    const { url } = await serve(handle);
    const client = clientOf(OPERATOR_TENANT);
    await expect(client.request({ url, ...limits })).rejects.toMatchObject({ failure });
    const streamed = client.fetcher(limits)(url);
    await expect(streamed.then((response) => response.text())).rejects.toMatchObject({ failure });
  });

  it.each<[string, LoopbackHandler, object]>([
    ['too_large', (_, response) => response.end('Take é and more'), { maxBytes: 6 }],
    ['timeout', (_, response) => response.write('Take '), { timeoutMs: 300 }],
    ['cut', (_, response) => response.write('Take ', () => response.destroy()), {}],
  ])('hand over what had arrived of an answer that is %s', async (failure, handle, limits) => {
    const { url } = await serve(handle);
    const error: unknown = await clientOf(OPERATOR_TENANT)
      .request({ url, ...limits })
      .catch((thrown: unknown) => thrown);
    expect(error).toMatchObject({
      failure,
      received: { status: 200, text: 'Take ', garbled: undefined, mayBeCut: true },
    });
    expect(error).not.toMatchObject({ durationMs: 0 });
  });

  it('say whether the server may have seen the request', async () => {
    const client = clientOf(OPERATOR_TENANT);
    const aborting = new AbortController();
    const { url } = await serve(() => aborting.abort());
    const { signal } = aborting;
    await expect(client.request({ url, signal })).rejects.toMatchObject({ failure: 'aborted', sent: true });
    await expect(client.request({ url, signal })).rejects.toMatchObject({ failure: 'aborted', sent: false });
    await opened.pop()?.close();
    await expect(client.request({ url })).rejects.toMatchObject({ failure: 'unreachable', sent: false });
  });

  it('refuse a header with a line break, without repeating its value', async () => {
    const { url, seen } = await serve(hello);
    const sending = clientOf(OPERATOR_TENANT).request({ url, headers: { 'x-key': 'top\r\nsecret' } });
    await expect(sending).rejects.toMatchObject({ failure: 'refused', message: expect.not.stringContaining('secret') });
    expect(seen).toEqual([]);
  });
});

describe('the end of a body', () => {
  it.each<[string, LoopbackHandler, boolean]>([
    ['a length', hello, false],
    ['a last chunk', (_, response) => response.write('a', () => response.end('b')), false],
    ['only a closed connection', ({ socket }) => socket.end('HTTP/1.1 200 OK\r\n\r\nhalf'), true],
  ])('by %s', async (_, handle, mayBeCut) => {
    const { url } = await serve(handle);
    expect(await clientOf(OPERATOR_TENANT).request({ url })).toMatchObject({ mayBeCut });
  });

  it('is its closing event, when the server keeps the stream open', async () => {
    const hungUp = Promise.withResolvers();
    const { url } = await serve((_, response) => response.on('close', hungUp.resolve).write('text END'));
    const until = () => (piece: string) => piece.endsWith('END');
    expect(await clientOf(OPERATOR_TENANT).request({ url, until })).toMatchObject({
      text: 'text END',
      mayBeCut: false,
    });
    await hungUp.promise;
  });
});

describe('a body', () => {
  async function fetched(charset: string, bytes: Buffer) {
    const headers = { 'content-type': `text/plain${charset && `; charset=${charset}`}` };
    const { url } = await serve((_, response) => response.writeHead(200, headers).end(bytes));
    return clientOf(OPERATOR_TENANT).request({ url });
  }

  it.each<[string, Buffer]>([
    ['ISO-8859-1', Buffer.from('3\x965 café', 'latin1')],
    ['ISO-8859-1', Buffer.from('3–5 café')],
    ['"UTF-16"', Buffer.from('3–5 café', 'utf16le')],
    ['utf-16', Buffer.from('3–5 café', 'utf16le').swap16()],
    ['', Buffer.from('\ufeff3–5 café', 'utf16le')],
  ])('declared as %j is decoded', async (charset, bytes) => {
    expect(await fetched(charset, bytes)).toMatchObject({ text: '3–5 café', garbled: undefined });
  });

  it.each<[string, Buffer, string]>([
    ['ebcdic', Buffer.from('cafe'), 'unknown'],
    ['', Buffer.from('café au lait', 'latin1'), 'not valid utf-8'],
    ['', Buffer.from('cafe', 'utf16le'), 'NUL'],
    ['utf-16', Buffer.from('cafe'), 'not valid utf-16'],
  ])('declared as %j that it is not in is marked as garbled', async (charset, bytes, why) => {
    expect((await fetched(charset, bytes)).garbled).toContain(why);
  });
});

it('streams an answer as it comes, and hangs up when the reader does', async () => {
  const hungUp = Promise.withResolvers();
  const { url, seen } = await serve((_, response) => response.on('close', hungUp.resolve).write('first'));
  const { body } = await clientOf(OPERATOR_TENANT).fetcher()(url, { method: 'PUT', body: 'ping' });
  const reader = body!.pipeThrough(new TextDecoderStream()).getReader();
  expect((await reader.read()).value).toBe('first');
  await reader.cancel();
  await hungUp.promise;
  expect(seen).toMatchObject([{ method: 'PUT', body: 'ping' }]);
});

it('reads an answer that came while this process was held up past the time limit', async () => {
  const { url } = await serve((_, response) => {
    response.end('In time', () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1100));
  });
  expect(await clientOf(OPERATOR_TENANT).request({ url, timeoutMs: 1000 })).toMatchObject({ text: 'In time' });
});

import { afterEach, expect, it } from '@jest/globals';
import type { WebSocket } from 'ws';
import { eventually, serveSockets, type SocketServer } from '@greenroom/testing';
import { publicOr } from './address-guard.ts';
import { HttpClient } from './http-client.ts';

let server: SocketServer;
let client: HttpClient;
afterEach(() => Promise.all([client.close(), server.close()]));

async function open(connected: (socket: WebSocket) => unknown, ranges = ['127.0.0.1'], host = '127.0.0.1') {
  [server, client] = [await serveSockets(connected), new HttpClient(publicOr(ranges))];
  const socket = client.socket({ url: new URL(server.url.replace('127.0.0.1', host)), maxBytes: 6400 });
  await socket.handshake();
  return socket;
}

it.each(['127.0.0.1', 'localhost'])('does not pass the address guard to %s', async (host) => {
  let connections = 0;
  await expect(open(() => connections++, [], host)).rejects.toMatchObject({
    failure: 'refused',
    message: expect.stringContaining('is not a public address'),
  });
  expect(connections).toBe(0);
});

it.each<[string, (socket: WebSocket) => unknown, unknown]>([
  ['a normal close', (socket) => socket.close(), 'closed'],
  ['a close for an error', (socket) => socket.close(1011), { failure: 'cut' }],
  ['a dropped connection', (socket) => socket.terminate(), { failure: 'cut' }],
  ['a message that is too large', (socket) => socket.send('a'.repeat(6401)), { failure: 'too_large' }],
  ['a flood', (socket) => Array.from({ length: 200 }, () => socket.send('')), { failure: 'too_large' }],
])('keeps what came before %s', async (_, end, ending) => {
  const socket = await open((other) => other.send(Buffer.from('Olá'), () => end(other)));
  await eventually(() => expect(socket).toMatchObject({ ending }));
  expect((await socket.take(0))[0]?.text).toBe('Olá');
});

it('ends its connections when the client closes', async () => {
  await open(() => {});
  await client.close();
  await eventually(() => expect(server.clients.size).toBe(0));
});

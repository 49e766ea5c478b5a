import { connect, type ConnectionOptions, type NatsConnection } from '@nats-io/transport-node';
import { Refusal } from '@greenroom/errors';

/** The client reads neither credentials nor the `tls:` scheme from an address, so they are passed apart. */
export function optionsOf(urls: string): ConnectionOptions {
  const servers = urls.split(',').map((url) => URL.parse(url.trim()));
  if (!servers.every((server): server is URL => Boolean(server?.host)))
    throw new Refusal('invalid', 'GREENROOM_NATS_URL must look like nats://HOST:4222.');
  const { username, password, protocol } = servers[0]!;
  const [user, pass] = [decodeURIComponent(username), decodeURIComponent(password)];
  return {
    servers: servers.map(({ host }) => host),
    ...(pass ? { user, pass } : user && { token: user }),
    ...(protocol === 'tls:' && { tls: {} }),
  };
}

export async function connectNats(urls: string): Promise<NatsConnection> {
  const options = optionsOf(urls);
  try {
    return await connect({
      ...options,
      name: 'greenroom',
      maxReconnectAttempts: -1,
      ignoreAuthErrorAbort: true,
      reconnectTimeWait: 250,
      pingInterval: 10_000,
      noAsyncTraces: true,
    });
  } catch (error) {
    throw new Refusal('unavailable', `Cannot connect to GREENROOM_NATS_URL: ${(error as Error).message}`);
  }
}

/** Waits until the server has what was sent. A lost connection ends the wait, as the client resubscribes anyway. */
export const flushed = (nats: NatsConnection): Promise<void> => nats.flush().catch(() => undefined);

/**
 * Where a command's own gateway listens, which is where agents send their tool calls: GREENROOM_LISTEN, or else
 * loopback, on the port that GREENROOM_PUBLIC_URL names or any free one.
 */
export function localAddress({ GREENROOM_LISTEN, GREENROOM_PUBLIC_URL = '' }: NodeJS.ProcessEnv) {
  const given = GREENROOM_LISTEN ? URL.parse(`tcp://${GREENROOM_LISTEN}`) : undefined;
  const port = given?.port || URL.parse(GREENROOM_PUBLIC_URL)?.port;
  return { host: given?.hostname.replace(/^\[|\]$/g, '') || '127.0.0.1', port: Number(port ?? 0) };
}

import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { Refusal } from '@greenroom/errors';
import type { GatewayOptions } from '../gateway-options.ts';

/** Starts to listen and gives the address, or says why this machine will not allow it. */
export async function listen(app: NestFastifyApplication, { host, port }: GatewayOptions): Promise<string> {
  const notHere = `${host} is not an address of this machine. Check --host.`;
  const causes: Record<string, string> = {
    EADDRINUSE: `Port ${port} is in use on ${host}. Stop what is using it, or choose another --port.`,
    EACCES: `This user may not listen on port ${port}. Choose a --port above 1023.`,
    EADDRNOTAVAIL: notHere,
    ENOTFOUND: notHere,
  };
  await app.listen(port, host).catch((error: NodeJS.ErrnoException) => {
    const cause = causes[error.code ?? ''];
    throw cause ? new Refusal('invalid', cause) : error;
  });
  return app.getUrl();
}

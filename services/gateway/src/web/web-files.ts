import { existsSync } from 'node:fs';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { Refusal } from '@greenroom/errors';
import { noSuchRoute } from '../http/problem.ts';
import type { Tenants } from '../tenants/tenants.ts';

const OPEN = { config: { access: 'open' } } as const;
const API_PATH = /^v\d+(\/|$)/;
const TOP_LEVEL_FILE = /^[\w-]+\.\w+$/;
const EMBED_PATH = /^embed\/(?<tenant>[a-z\d]+)(\/|$)/;

// Styles may be inline, because the component library sets its variables that way. Scripts never are.
const POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; " +
  "font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'";

/** Serves the built workspace. Every path that is neither a file nor the API's is one of its views. */
export async function serveWebFiles(fastify: FastifyInstance, root: string, tenants: Tenants): Promise<void> {
  const { fastifyStatic } = await import('@fastify/static');
  await fastify.register(fastifyStatic, { root, serve: false, cacheControl: false, dotfiles: 'ignore' });

  fastify.get<{ Params: { '*': string } }>('/*', OPEN, async ({ params: { '*': path } }, reply) => {
    if (API_PATH.test(path)) throw noSuchRoute();
    const tenant = EMBED_PATH.exec(path)?.groups?.tenant;
    protect(reply, tenant ? (await tenants.load(tenant)).settings.allowedOrigins : []);
    if (!existsSync(root)) throw new Refusal('not_found', 'The web workspace is not built. Run `npm run build`.');
    // The build names each asset by its content.
    if (path.startsWith('assets/')) return reply.sendFile(path, { cacheControl: true, maxAge: '1y', immutable: true });
    return reply.sendFile(TOP_LEVEL_FILE.test(path) ? path : 'index.html');
  });
}

function protect(reply: FastifyReply, framingOrigins: string[] | undefined): void {
  reply.headers({
    'content-security-policy': `${POLICY}; frame-ancestors ${framingOrigins?.join(' ') || "'none'"}`,
    'referrer-policy': 'no-referrer',
  });
}

import type { FastifyInstance, FastifyRequest } from 'fastify';
import { Refusal } from '@greenroom/errors';
import { parseExactly } from '@greenroom/json';
import { MAX_NESTING, MAX_VALUES } from './limits.ts';

const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}');
const utf8 = new TextDecoder();

/** Reads each body as JSON within its route's limits, whatever content type a client such as curl gave it. */
export function readBodiesAsJson(fastify: FastifyInstance): void {
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser('*', { parseAs: 'buffer' }, async (request: FastifyRequest, body: Buffer) => {
    const { takesBytes, takesText } = request.routeOptions.config;
    if (takesBytes) return body;
    return takesText ? utf8.decode(body) : parseJson(body);
  });
  fastify.addHook('onRoute', (route) => {
    route.bodyLimit = route.config?.maxBodyBytes;
  });
}

export function parseJson(bytes: Uint8Array): unknown {
  if (!bytes.length) return undefined;
  checkShape(bytes);
  try {
    return parseExactly(utf8.decode(bytes));
  } catch (error) {
    throw new Refusal('invalid', `The body is not JSON: ${(error as SyntaxError).message}`);
  }
}

/** Looks at the text, so that nothing is built for a body that will be refused. */
function checkShape(bytes: Uint8Array): void {
  let depth = 0;
  let values = 0;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) {
      for (at++; at < bytes.length && bytes[at] !== QUOTE; at++) if (bytes[at] === BACKSLASH) at++;
    } else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) {
      depth--;
    } else if (byte === COMMA || byte === OPEN_LIST || byte === OPEN_OBJECT) {
      if (byte !== COMMA && ++depth > MAX_NESTING) {
        throw new Refusal('too_large', `The body is nested more than ${MAX_NESTING} levels deep.`);
      }
      if (++values > MAX_VALUES) throw new Refusal('too_large', `The body holds more than ${MAX_VALUES} values.`);
    }
  }
}

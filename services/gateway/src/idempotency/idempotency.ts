import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { DocumentStore, hashOf } from '@greenroom/backend';
import { Refusal } from '@greenroom/errors';
import { parsedIfJson } from '@greenroom/json';
import { decrypt, encrypt, Secrets } from '@greenroom/secrets';
import { Logger } from '@greenroom/service-kit';
import type { CallerRequest } from '../access/access.ts';
import { referencesIn } from '../access/scopes.ts';
import { RECEIPTS, type Receipt } from './receipts.ts';

export const MAX_KEY_LENGTH = 255;
const KEPT_MS = 24 * 60 * 60 * 1000;
const SWEPT_PER_REQUEST = 8;

interface Claim {
  tenant: string;
  key: string;
  receipt: Receipt;
}

/** The chat, suite or agent in the URL, or else the one that the request made. */
function ownerOf(request: FastifyRequest, answer: string): string | undefined {
  const { chatId, suiteId, agentId } = request.params as Record<string, string | undefined>;
  return request.method === 'DELETE' ? undefined : (chatId ?? suiteId ?? agentId ?? subjectOf(request, answer));
}

/**
 * What a stored answer is about, so that erasing that also removes the answer: its own `id`, or else the run in its
 * URL. A run's tombstone is kept.
 */
function subjectOf({ method, params }: FastifyRequest, answer: string): string | undefined {
  if (method === 'DELETE') return undefined;
  const { id } = (parsedIfJson(answer) ?? {}) as { id?: unknown };
  return typeof id === 'string' ? id : referencesIn(params).find(({ kind }) => kind === 'run')?.id;
}

/** Serves a request that has an `Idempotency-Key` at most once, whichever gateways it and its repeats reach. */
@Injectable()
export class Idempotency {
  private readonly claims = new WeakMap<FastifyRequest, Claim>();
  private readonly cipherKey: Buffer;

  constructor(
    private readonly documents: DocumentStore,
    private readonly logger: Logger,
    secrets: Secrets,
  ) {
    this.cipherKey = secrets.keyFor('idempotency');
  }

  install(fastify: FastifyInstance): void {
    fastify.addHook('preHandler', (request, reply) => this.claim(request, reply));
    fastify.addHook('onSend', async (request, reply, body) => {
      const claim = this.claims.get(request);
      // The request has taken effect, so its answer is sent even if storing it fails.
      if (claim)
        await this.storeAnswer(claim, reply, body).catch((err: unknown) => this.logger.error({ err }, 'receipt lost'));
      return body;
    });
  }

  private async claim(request: FastifyRequest, reply: FastifyReply): Promise<unknown> {
    const { principal, method, url, body, headers } = request as FastifyRequest & Partial<CallerRequest>;
    const given = headers['idempotency-key'];
    if (given === undefined || !principal || method === 'GET' || method === 'HEAD') return undefined;
    if (!given || given.length > MAX_KEY_LENGTH) {
      throw new Refusal('invalid', `An Idempotency-Key has 1 to ${MAX_KEY_LENGTH} characters.`);
    }

    // Idempotency keys are scoped to the caller. Otherwise one caller could read another's answer.
    const { tenant, actor, role, expiresAt } = principal;
    const key = hashOf(JSON.stringify([actor, role, Boolean(expiresAt), given]));
    const content = hash('sha256', Buffer.isBuffer(body) ? body : JSON.stringify([body]));
    const receipt = { request: hashOf(`${method} ${url} ${content}`), expiresAt: Date.now() + KEPT_MS };
    if (await this.documents.put(tenant, RECEIPTS, { key, version: 1, value: receipt })) {
      this.claims.set(request, { tenant, key, receipt });
      return undefined;
    }

    const first = (await this.documents.get(tenant, RECEIPTS, key))?.value;
    if (first && first.request !== receipt.request) {
      throw new Refusal(
        'idempotency_key_reused',
        'This Idempotency-Key was used for a different request. Use a new one.',
      );
    }
    if (first?.isErased) throw new Refusal('not_found', 'The first request succeeded, and its run has been erased.');
    if (!first?.answer) {
      reply.header('retry-after', 1);
      throw new Refusal(
        'idempotency_key_in_use',
        'The first request with this Idempotency-Key is under way, or was cut short.',
      );
    }
    const { status, type, body: encrypted } = first.answer;
    const text = this.opened(encrypted, `${tenant} ${key}`);
    if (type) reply.type(type);
    reply.status(status).header('idempotent-replayed', 'true');
    return reply.send(text || undefined);
  }

  private opened(encrypted: string, context: string): string {
    try {
      return decrypt(this.cipherKey, encrypted, context);
    } catch {
      throw new Refusal('conflict', 'This request was served before the master key changed, and its answer is gone.');
    }
  }

  private async storeAnswer({ tenant, key, receipt }: Claim, reply: FastifyReply, sent: unknown): Promise<void> {
    const status = reply.statusCode;
    // A refused request did nothing, so it may be tried again. After a 5xx it may have taken effect, so that answer is
    // stored.
    if (status >= 400 && status < 500) return this.documents.remove(tenant, RECEIPTS, { key });
    const text = typeof sent === 'string' ? sent : '';
    const body = encrypt(this.cipherKey, text, `${tenant} ${key}`);
    const answer = { status, type: reply.getHeader('content-type')?.toString(), body };
    await Promise.all([
      this.documents.put(tenant, RECEIPTS, {
        key,
        version: 2,
        value: { ...receipt, answer, subject: subjectOf(reply.request, text), owner: ownerOf(reply.request, text) },
      }),
      this.sweep(tenant, key),
    ]);
  }

  /** Keys are hashes, so those after a new one are a random sample: expired receipts go faster than new ones come. */
  private async sweep(tenant: string, after: string): Promise<void> {
    const sample = await this.documents.list(tenant, RECEIPTS, { after, limit: SWEPT_PER_REQUEST });
    const expired = sample.filter(({ value }) => value.expiresAt < Date.now());
    await Promise.all(expired.map(({ key }) => this.documents.remove(tenant, RECEIPTS, { key })));
  }
}

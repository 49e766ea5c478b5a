import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { Bus, DocumentStore } from '@greenroom/backend';
import { RECORD_LATE_SPANS, TRACES_PATH, type AgentSpan } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import type { Json } from '@greenroom/json';
import { Secrets } from '@greenroom/secrets';
import {
  agentSpanOf,
  readJson,
  readProtobuf,
  REFUSED_BATCHES,
  spansSubject,
  TraceIds,
  type SpanVisitor,
} from '@greenroom/traces';
import type { CallerRequest } from '../access/access.ts';
import { parseJson } from '../http/json-body.ts';
import { MIB } from '../http/limits.ts';
import { STATUS } from '../http/problem.ts';
import { deliver } from './deliver.ts';

export const PROTOBUF = 'application/x-protobuf';
/** As it is sent, and again once it is unpacked. */
export const MAX_BATCH_BYTES = 32 * MIB;

export const isJson = ({ headers }: FastifyRequest): boolean => /json/i.test(headers['content-type'] ?? '');

async function unpacked({ headers, body }: FastifyRequest): Promise<Buffer> {
  const bytes = (body as Buffer | undefined) ?? Buffer.alloc(0);
  const encoding = headers['content-encoding']?.toLowerCase() ?? 'identity';
  if (encoding === 'identity') return bytes;
  if (encoding !== 'gzip') throw new Refusal('invalid', 'Compress a batch with gzip, or not at all.');
  return promisify(gunzip)(bytes, { maxOutputLength: MAX_BATCH_BYTES }).catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'ERR_BUFFER_TOO_LARGE'
      ? new Refusal('too_large', `The batch unpacks to more than ${MAX_BATCH_BYTES / MIB} MiB.`)
      : new Refusal('invalid', `The body is not gzip: ${error.message}.`);
  });
}

/** Forwards each span to the simulator that holds the conversation which its trace id stands for. */
@Injectable()
export class TraceRelay implements OnModuleDestroy {
  /** The latest batch that this gateway turned away, for `check` to tell. It may have been anyone's. */
  lastRefusal?: { status: number };
  private readonly ids: TraceIds;
  private isStopping = false;

  constructor(
    private readonly bus: Bus,
    private readonly documents: DocumentStore,
    secrets: Secrets,
  ) {
    this.ids = new TraceIds(secrets);
  }

  onModuleDestroy(): void {
    this.isStopping = true;
  }

  /** Resolves once all the spans are on record. An exporter sends the batch again after a 503, and after no other 5xx. */
  async receive(request: CallerRequest): Promise<void> {
    const { caller } = request;
    const delivering = [...(await this.spansIn(request))].map(([traceKey, spans]) =>
      deliver({
        toHolder: () => this.bus.request(spansSubject(traceKey), spans),
        asLate: () => this.bus.ask(RECORD_LATE_SPANS, caller, { traceKey, spans }),
        isStopping: () => this.isStopping,
      }),
    );
    await Promise.all(delivering).catch((error: unknown) => {
      throw new Refusal('unavailable', `The spans could not be recorded: ${(error as Error).message}`);
    });
  }

  /**
   * Call it before answering. No exporter sends a refused batch again, and nothing says whose spans a large one held, so
   * all the tenant's conversations that are under way must hear of it.
   */
  async noteRefusal({ routeOptions, caller }: FastifyRequest & Partial<CallerRequest>, status: number): Promise<void> {
    if (routeOptions.url !== `/${TRACES_PATH}`) return;
    this.lastRefusal = { status };
    if (caller && status === STATUS.too_large)
      await this.documents.update(caller.tenant, REFUSED_BATCHES.collection, REFUSED_BATCHES.key, () => ({}));
  }

  /** By trace key. */
  private async spansIn(request: CallerRequest): Promise<Map<string, AgentSpan[]>> {
    const bytes = await unpacked(request);
    const owners = new Map<string, ReturnType<TraceIds['read']>>();
    const spans = new Map<string, AgentSpan[]>();
    const visit: SpanVisitor = (traceId, read) => {
      if (!owners.has(traceId)) owners.set(traceId, this.ids.read(request.caller.tenant, traceId));
      const owner = owners.get(traceId);
      if (!owner) return;
      if (!spans.has(owner.traceKey)) spans.set(owner.traceKey, []);
      spans.get(owner.traceKey)!.push(agentSpanOf(read(), owner.turn));
    };
    try {
      if (isJson(request)) readJson((parseJson(bytes) ?? {}) as Json, visit);
      else readProtobuf(bytes, visit);
    } catch (error) {
      if (error instanceof Refusal) throw error;
      const form = isJson(request) ? 'JSON' : 'protobuf (for JSON, send `Content-Type: application/json`)';
      throw new Refusal('invalid', `The body is not an OTLP batch of spans in ${form}: ${(error as Error).message}.`);
    }
    return spans;
  }
}

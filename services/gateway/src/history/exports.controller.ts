import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { Controller, Get, Param, Post, Query, Req, Res } from '@nestjs/common';
import { ApiBody, ApiConsumes, ApiCreatedResponse, ApiOkResponse } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import {
  currentSigner,
  EXPORT_MEDIA_TYPE,
  exportRun,
  MAX_OPENED_BYTES,
  rotateSigningKey,
  signingKeys,
} from '@greenroom/audit';
import { Bus, EventLog } from '@greenroom/backend';
import { exportsStream, Histories, Results, Run, type Asked, type Caller } from '@greenroom/contracts';
import { Secrets } from '@greenroom/secrets';
import { appendLast } from '@greenroom/service-kit';
import { Nested, Text } from '@greenroom/validation';
import { Access, CurrentCaller } from '../access/access.ts';
import { LargeBody } from '../http/limits.ts';
import { Rules } from '../http/route-rules.ts';

const FILE = { schema: { type: 'string', format: 'binary' } } as const;

class OpenQuery {
  @Text({ optional: true, about: 'The public key that must have signed it, or several with commas between.' })
  key?: string;
}

class RetiredKey {
  @Text()
  publicKey!: string;

  @Text()
  retiredAt!: string;
}

class SigningKey {
  @Text({ about: 'The Ed25519 public key that signs exports, as 64 hexadecimal digits.' })
  publicKey!: string;

  @Nested(() => RetiredKey, { list: true, about: 'The keys that signed before it, newest first.' })
  earlier!: RetiredKey[];
}

@Controller('v1')
export class ExportsController {
  constructor(
    private readonly log: EventLog,
    private readonly bus: Bus,
    private readonly secrets: Secrets,
  ) {}

  @Get('signing-key')
  @Access('read')
  @ApiOkResponse({ type: SigningKey })
  getSigningKey(): Promise<SigningKey> {
    return signingKeys(this.log, this.secrets);
  }

  @Post('signing-key/rotations')
  @Access('operator')
  @ApiCreatedResponse({ type: SigningKey })
  async rotateSigningKey(@CurrentCaller() caller: Caller): Promise<SigningKey> {
    await rotateSigningKey(this.log, this.secrets, caller);
    return this.getSigningKey();
  }

  @Get('runs/:runId/export')
  @Access('read')
  @ApiOkResponse({ content: { [EXPORT_MEDIA_TYPE]: FILE } })
  async exportRun(@CurrentCaller() caller: Caller, @Param('runId') runId: string, @Res() reply: FastifyReply) {
    const pieces = await exportRun(this.log, await currentSigner(this.log, this.secrets), caller, runId);
    await appendLast(this.log, exportsStream(caller.tenant), { type: 'RunExported', data: { runId } }, caller);
    await reply
      .type(EXPORT_MEDIA_TYPE)
      .header('content-disposition', `attachment; filename="run-${runId}.jsonl"`)
      .send(Readable.from(pieces, { objectMode: false }));
  }

  @Post('exports')
  @Access('write')
  @LargeBody(MAX_OPENED_BYTES)
  @Rules({ takesBytes: true })
  @ApiConsumes(EXPORT_MEDIA_TYPE)
  @ApiBody(FILE)
  @ApiCreatedResponse({ type: Run })
  async openExport(@CurrentCaller() caller: Caller, @Query() { key }: OpenQuery, @Req() { body }: FastifyRequest) {
    const file = (body as Buffer | undefined) ?? Buffer.of();
    const uploadId = randomUUID();
    const part = Histories.uploadPart(uploadId);
    // The file is far larger than a message, so the run-orchestrator fetches it from here a part at a time.
    const unsubscribe = await this.bus.answer(part, async (payload) => {
      const { start, end } = (payload as Asked<typeof part>).input;
      return file.subarray(start, end).toString('base64');
    });
    try {
      const opened = await this.bus.ask(Histories.openExport, caller, { uploadId, bytes: file.length, key });
      return await this.bus.ask(Results.run, caller, opened);
    } finally {
      await unsubscribe();
    }
  }
}

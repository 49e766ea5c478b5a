import { Readable } from 'node:stream';
import { Controller, Get, Param, Res } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { EXPORT_MEDIA_TYPE, exportRun, Signer } from '@greenroom/audit';
import { EventLog } from '@greenroom/backend';
import type { Caller } from '@greenroom/contracts';
import { Text } from '@greenroom/documents';
import { Secrets } from '@greenroom/secrets';
import { Access, CurrentCaller } from '../access/access.ts';

const EXPORT_CONTENT = { [EXPORT_MEDIA_TYPE]: { schema: { type: 'string', format: 'binary' } } };

class SigningKey {
  @Text({ about: 'The Ed25519 public key that signs exports, as 64 hexadecimal digits.' })
  publicKey!: string;
}

@Controller('v1')
export class ExportsController {
  constructor(
    private readonly log: EventLog,
    private readonly secrets: Secrets,
  ) {}

  @Get('signing-key')
  @Access('read')
  @ApiOkResponse({ type: SigningKey })
  getSigningKey(): SigningKey {
    return { publicKey: new Signer(this.secrets).publicKey };
  }

  @Get('runs/:runId/export')
  @Access('read')
  @ApiOkResponse({ content: EXPORT_CONTENT })
  async exportRun(@CurrentCaller() caller: Caller, @Param('runId') runId: string, @Res() reply: FastifyReply) {
    const pieces = await exportRun(this.log, new Signer(this.secrets), caller, runId);
    await reply
      .type(EXPORT_MEDIA_TYPE)
      .header('content-disposition', `attachment; filename="run-${runId}.jsonl"`)
      .send(Readable.from(pieces, { objectMode: false }));
  }
}

import { mkdtemp, open, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Controller, Get, StreamableFile } from '@nestjs/common';
import { ApiOkResponse, ApiProduces } from '@nestjs/swagger';
import { EventLog } from '@greenroom/backend';
import { Access } from '../access/access.ts';

const SQLITE = 'application/vnd.sqlite3';

@Controller('v1')
export class BackupController {
  constructor(private readonly log: EventLog) {}

  @Get('backup')
  @Access('operator')
  @ApiProduces(SQLITE)
  @ApiOkResponse({ description: "An embedded installation's database.", schema: { type: 'string', format: 'binary' } })
  async downloadBackup(): Promise<StreamableFile> {
    const folder = await mkdtemp(join(tmpdir(), 'greenroom-backup-'));
    try {
      const path = join(folder, 'greenroom.db');
      await this.log.backUp(path);
      const file = await open(path);
      return new StreamableFile(file.createReadStream(), { type: SQLITE, length: (await file.stat()).size });
    } finally {
      // The file is deleted at once: the open handle can still read it.
      await rm(folder, { recursive: true, force: true });
    }
  }
}

import { Body, Controller, HttpCode, Post } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import {
  ConversationImport,
  ImportedConversations,
  ImportedSuite,
  ImportedTools,
  SuiteImport,
  ToolImport,
  type Caller,
} from '@greenroom/contracts';
import { KeyedMutex } from '@greenroom/service-kit';
import { importSentFiles } from '@greenroom/suite-file';
import { Access, CurrentCaller } from '../access/access.ts';
import { LargeBody, MIB } from '../http/limits.ts';

const MAX_IMPORT_BYTES = 16 * MIB;

/** Converts files and saves nothing. A tenant's imports take turns, so that it keeps at most one thread busy. */
@Controller('v1/imports')
export class ImportsController {
  private readonly mutex = new KeyedMutex();

  @Post('suite')
  @Access('write')
  @LargeBody(MAX_IMPORT_BYTES)
  @HttpCode(200)
  @ApiOkResponse({ type: ImportedSuite })
  importSuite(@CurrentCaller() { tenant }: Caller, @Body() request: SuiteImport) {
    return this.mutex.run(tenant, () => importSentFiles('suite', request));
  }

  @Post('tools')
  @Access('write')
  @LargeBody(MAX_IMPORT_BYTES)
  @HttpCode(200)
  @ApiOkResponse({ type: ImportedTools })
  importTools(@CurrentCaller() { tenant }: Caller, @Body() request: ToolImport) {
    return this.mutex.run(tenant, () => importSentFiles('tools', request));
  }

  @Post('conversations')
  @Access('write')
  @LargeBody(MAX_IMPORT_BYTES)
  @HttpCode(200)
  @ApiOkResponse({ type: ImportedConversations })
  importConversations(@CurrentCaller() { tenant }: Caller, @Body() request: ConversationImport) {
    return this.mutex.run(tenant, () => importSentFiles('conversations', request));
  }
}

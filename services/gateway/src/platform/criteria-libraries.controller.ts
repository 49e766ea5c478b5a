import { isDeepStrictEqual } from 'node:util';
import { Body, Controller, Delete, Get, HttpCode, Param, Put } from '@nestjs/common';
import { ApiNoContentResponse, ApiOkResponse } from '@nestjs/swagger';
import { EventLog } from '@greenroom/backend';
import { criteriaLibraryStream, type Caller } from '@greenroom/contracts';
import { CriteriaLibrary, criteriaOfLibrary, Criterion } from '@greenroom/definitions';
import { refuseIfAny } from '@greenroom/errors';
import { CRITERIA_LIBRARIES, type Defined } from '@greenroom/platform';
import { requireSuite } from '@greenroom/queries';
import { appendLast } from '@greenroom/service-kit';
import { standaloneProblems } from '@greenroom/suite-validation';
import { Nested, Text, Whole } from '@greenroom/validation';
import { Access, CurrentCaller } from '../access/access.ts';
import { validName } from './names.ts';

class SavedLibrary {
  @Text()
  name!: string;

  @Whole()
  revision!: number;

  @Nested(() => CriteriaLibrary)
  library!: CriteriaLibrary;
}

class SavedLibraries {
  @Nested(() => SavedLibrary, { list: true })
  items!: SavedLibrary[];
}

/** A library as a tenant sees it, without the other tenants. */
class AppliedLibrary {
  @Text()
  name!: string;

  @Text({ optional: true })
  description?: string;

  @Nested(() => Criterion, { list: true, about: 'Each has the id that results give it.' })
  criteria!: Criterion[];
}

class AppliedLibraries {
  @Nested(() => AppliedLibrary, { list: true })
  items!: AppliedLibrary[];
}

const view = ({ name, revision, value }: Defined<CriteriaLibrary>): SavedLibrary => ({
  name,
  revision,
  library: value,
});

@Controller('v1')
export class CriteriaLibrariesController {
  constructor(private readonly log: EventLog) {}

  @Get('platform-criteria')
  @Access('read')
  @ApiOkResponse({ type: AppliedLibraries })
  async listPlatformCriteria(@CurrentCaller() { tenant }: Caller): Promise<AppliedLibraries> {
    const items = (await CRITERIA_LIBRARIES.list(this.log, tenant)).map(({ name, value }) => ({
      name,
      description: value.description,
      criteria: criteriaOfLibrary(name, value).map(({ placeholders: _mark, ...criterion }) => criterion),
    }));
    return { items };
  }

  /** The same, where a suite's embed token can read it. */
  @Get('suites/:suiteId/platform-criteria')
  @Access('read')
  @ApiOkResponse({ type: AppliedLibraries })
  async listSuitePlatformCriteria(@CurrentCaller() caller: Caller, @Param('suiteId') suiteId: string) {
    await requireSuite(this.log, caller.tenant, suiteId);
    return this.listPlatformCriteria(caller);
  }

  @Get('platform/criteria')
  @Access('operator')
  @ApiOkResponse({ type: SavedLibraries })
  async listCriteriaLibraries(): Promise<SavedLibraries> {
    return { items: (await CRITERIA_LIBRARIES.list(this.log)).map(view) };
  }

  @Get('platform/criteria/:libraryName')
  @Access('operator')
  @ApiOkResponse({ type: SavedLibrary })
  async getCriteriaLibrary(@Param('libraryName') name: string): Promise<SavedLibrary> {
    return view(await CRITERIA_LIBRARIES.get(this.log, name));
  }

  @Put('platform/criteria/:libraryName')
  @Access('operator')
  @ApiOkResponse({ type: SavedLibrary })
  async saveCriteriaLibrary(
    @CurrentCaller() caller: Caller,
    @Param('libraryName') name: string,
    @Body() library: CriteriaLibrary,
  ): Promise<SavedLibrary> {
    const held = await CRITERIA_LIBRARIES.find(this.log, validName(name));
    if (held && isDeepStrictEqual(held.value, library)) return view(held);
    refuseIfAny(await standaloneProblems(library.criteria));
    const saved = { type: 'CriteriaLibrarySaved', data: { library } } as const;
    const { version } = await appendLast(this.log, criteriaLibraryStream(name), saved, caller);
    return { name, revision: version, library };
  }

  @Delete('platform/criteria/:libraryName')
  @Access('operator')
  @HttpCode(204)
  @ApiNoContentResponse()
  async deleteCriteriaLibrary(@CurrentCaller() caller: Caller, @Param('libraryName') name: string): Promise<void> {
    await CRITERIA_LIBRARIES.get(this.log, name);
    await appendLast(this.log, criteriaLibraryStream(name), { type: 'CriteriaLibraryRemoved', data: {} }, caller);
  }
}

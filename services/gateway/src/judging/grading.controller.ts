import { Body, Controller, HttpCode, Post } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import { Bus } from '@greenroom/backend';
import { addUsage, GradeRequest, Grades, Judging, type Caller } from '@greenroom/contracts';
import { Access, CurrentCaller } from '../access/access.ts';
import { LargeBody, MIB } from '../http/limits.ts';
import { Spends } from '../tenants/spends.ts';

@Controller('v1/grade')
export class GradingController {
  constructor(private readonly bus: Bus) {}

  @Post()
  @Access('write')
  @LargeBody(16 * MIB)
  @Spends(
    ({ grades }: Grades) => grades.map(({ usage }) => usage).reduce(addUsage, {}),
    ({ body }) => ({ judge: (body as Partial<GradeRequest> | undefined)?.judge }),
  )
  @HttpCode(200)
  @ApiOkResponse({ type: Grades })
  gradeConversations(@CurrentCaller() caller: Caller, @Body() request: GradeRequest) {
    return this.bus.ask(Judging.grade, caller, request);
  }
}

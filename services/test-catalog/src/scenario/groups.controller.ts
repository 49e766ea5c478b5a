import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { Groups, type Answer, type Asked } from '@greenroom/contracts';
import { SuiteStore } from '../suite/suite-store.ts';
import { Editor } from '../suite/editor.ts';
import { assignGroup, groupsIn, renameGroup } from './groups.ts';

@Controller()
export class GroupsController {
  constructor(
    private readonly suites: SuiteStore,
    private readonly editor: Editor,
  ) {}

  @MessagePattern(Groups.list)
  async list({ caller, input }: Asked<typeof Groups.list>): Answer<typeof Groups.list> {
    return { items: await this.suites.read(caller.tenant, input.suiteId, groupsIn) };
  }

  @MessagePattern(Groups.assign)
  async assign({ caller, input }: Asked<typeof Groups.assign>): Answer<typeof Groups.assign> {
    const { state } = await this.editor.edit(caller, input.suiteId, (held) => assignGroup(held, input));
    return { items: groupsIn(state) };
  }

  @MessagePattern(Groups.rename)
  async rename({ caller, input }: Asked<typeof Groups.rename>): Answer<typeof Groups.rename> {
    const { state } = await this.editor.edit(caller, input.suiteId, (held) => renameGroup(held, input));
    return { items: groupsIn(state) };
  }
}

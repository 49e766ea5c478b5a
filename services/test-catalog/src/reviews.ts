import { Injectable } from '@nestjs/common';
import { reviewed, Reviewer, type Agent, type Suite } from '@greenroom/documents';
import { Turns } from '@greenroom/service-kit';

/** Reviews a tenant's saves one at a time, so that its schemas and regexes keep at most one thread busy. */
@Injectable()
export class Reviews {
  private readonly turns = new Turns();

  ofSuite(tenant: string, suite: Suite) {
    return this.turns.take(tenant, () => reviewed(suite));
  }

  against<T>(tenant: string, agent: Agent, decide: (reviewer: Reviewer) => T): Promise<T> {
    return this.turns.take(tenant, () => new Reviewer(agent).review(decide));
  }
}

import { Injectable } from '@nestjs/common';
import type { Agent, SavedWorld, Suite } from '@greenroom/definitions';
import { KeyedMutex } from '@greenroom/service-kit';
import { SuiteValidator, validatedContents } from '@greenroom/suite-validation';

/** Validates a tenant's saves one at a time, so that its schemas and regexes keep at most one thread busy. */
@Injectable()
export class Validation {
  private readonly mutex = new KeyedMutex();

  ofSuite(tenant: string, suite: Suite, world?: SavedWorld) {
    return this.mutex.run(tenant, () => validatedContents(suite, world));
  }

  against<T>(tenant: string, agent: Agent, decide: (validator: SuiteValidator) => T, world?: SavedWorld): Promise<T> {
    return this.mutex.run(tenant, () => new SuiteValidator(agent, world).validate(decide));
  }
}

import { chain } from '@greenroom/backend';
import type { StoredEvent } from '@greenroom/contracts';
import { contentsOf, planContents, Suite, type Agent } from '@greenroom/definitions';
import { SuiteValidator } from '@greenroom/suite-validation';
import { validated } from '@greenroom/validation';
import { evolveSuite } from './evolve-suite.ts';
import { push, type Push } from './push.ts';
import { contentsIn, existingSuite, initialSuite, type SuiteEvent, type SuiteEventType } from './suite-state.ts';

export const agent: Agent = {
  name: 'shop',
  type: 'openai-chat',
  baseUrl: 'http://127.0.0.1/v1',
  model: 'm',
  tools: [{ name: 'refund' }],
};

export const validator = new SuiteValidator(agent);

export const scenario = (id: string, fields: object = {}) => ({
  id,
  name: id.toUpperCase(),
  script: ['Hi'],
  ...fields,
});

export interface File {
  scenarios?: object[];
  criteria?: object[];
}

/** A suite that a test takes through its history, one decision at a time. */
export class Given {
  private readonly folded = initialSuite();

  constructor(file: File = {}) {
    this.after(this.push(file));
  }

  get state() {
    return existingSuite(this.folded, 'shop');
  }

  get revision(): number {
    return this.folded.revision;
  }

  /** Each scenario's criterion ids, as a run would have them. */
  get criteria(): Record<string, string[]> {
    return Object.fromEntries(
      planContents(contentsIn(this.folded)).map(({ id, criteria }) => [id, criteria.map((one) => one.id)]),
    );
  }

  push(file: File, seen?: Push['seen']): SuiteEvent[] {
    const contents = contentsOf(validated(Suite, { name: 'Shop', agent, scenarios: [], ...file }));
    return push(this.folded, {
      ...contents,
      description: { name: 'Shop', agentId: 'shop', models: {}, archived: false },
      seen,
    });
  }

  after(events: SuiteEvent[]): this {
    const stamp = { actor: 'ann', causation: 'test', time: '2027-01-01T00:00:00Z', commit: 'c' };
    const stored = chain(
      { tenant: 't', stream: 'suite/shop' },
      { version: this.revision, hash: '' },
      events,
      stamp,
    ).events;
    for (const { line } of stored) evolveSuite(this.folded, JSON.parse(line) as StoredEvent<SuiteEventType>);
    return this;
  }
}

/** The kind of the refusal, and all that it says. */
export function refusalOf(decide: () => unknown): string {
  try {
    return `accepted: ${JSON.stringify(decide())}`;
  } catch (error) {
    const { kind, message, problems } = error as { kind: string; message: string; problems: object[] };
    return `${kind}: ${message} ${JSON.stringify(problems)}`;
  }
}

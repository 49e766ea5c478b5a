import { AsyncLocalStorage } from 'node:async_hooks';
import { KitError } from './errors.ts';
import { TestTurn } from './test-turn.ts';

export interface Report {
  /** Who handles the conversation from here on. */
  specialist?: string;
  handoff?: 'takeover' | 'approval' | 'information';
  knowledge?: { source: string; text: string }[];
}

export interface KitOptions {
  /** The one Greenroom that may test this agent. Without it, every test is refused. */
  url?: string;
  /** For staging: a test runs each tool for real, and Greenroom records the call. No request can turn this on. */
  runToolsForReal?: boolean;
}

/** A real customer's turn. A worker that it started keeps it as its context, even for a later test's jobs. */
interface RealTurn {
  isOver: boolean;
}

/** Sends an agent's tool calls to Greenroom during a test, and runs them normally otherwise. */
export class AgentKit {
  private readonly url?: string;
  private readonly runsToolsForReal: boolean;
  private readonly current = new AsyncLocalStorage<TestTurn | RealTurn>();
  private readonly testing = new Set<TestTurn>();
  private hasTested = false;

  constructor({ url, runToolsForReal = false }: KitOptions = {}) {
    // The text "false" from the environment must not run anything.
    if (typeof runToolsForReal !== 'boolean') throw new TypeError('`runToolsForReal` must be true or false.');
    this.url = url;
    this.runsToolsForReal = runToolsForReal;
  }

  /** Runs one turn of the agent. `tools` is that field of the request: a test has it, and a real customer does not. */
  async turn<Result>(tools: unknown, work: () => Result | Promise<Result>): Promise<Result> {
    if (tools == null) return this.current.getStore() instanceof TestTurn ? work() : this.realTurn(work);
    const test = new TestTurn(this.url, tools);
    this.hasTested = true;
    this.testing.add(test);
    let result: Result;
    try {
      result = await this.current.run(test, work);
    } finally {
      await test.callsFinished();
      this.testing.delete(test);
      await test.end();
    }
    if (test.failure) throw test.failure;
    return result;
  }

  /** Wraps a tool. Its first argument is the input that a test sees; any others reach only the real tool. */
  tool<Arguments extends unknown[], Output>(
    name: string,
    real: (...parameters: Arguments) => Output,
  ): (...parameters: Arguments) => Promise<Awaited<Output>> {
    return async (...parameters): Promise<Awaited<Output>> => {
      const test = this.test(name);
      if (!test) return await real(...parameters);
      const [input] = parameters;
      const answer = this.runsToolsForReal
        ? test.record(name, input, () => real(...parameters))
        : test.call(name, input);
      return (await answer) as Awaited<Output>;
    };
  }

  /** Tells the test what only the agent can see. Does nothing outside a test. */
  async report(report: Report): Promise<void> {
    await this.test('report')?.report(report);
  }

  private async realTurn<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    const turn = { isOver: false };
    try {
      return await this.current.run(turn, work);
    } finally {
      turn.isOver = true;
    }
  }

  private test(caller: string): TestTurn | undefined {
    const turn = this.current.getStore();
    if (turn instanceof TestTurn) return turn;
    if (!this.hasTested || (turn && !turn.isOver)) return undefined;
    // It may belong to any test under way, through a queue or a callback that lost the turn.
    const lost = new KitError(
      `${caller} was called outside a turn, in a process that serves tests. Call it in kit.turn.`,
    );
    for (const test of this.testing) test.lose(lost);
    throw lost;
  }
}

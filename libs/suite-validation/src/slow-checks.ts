import { extname } from 'node:path';
import type { Tool, ToolResponse } from '@greenroom/definitions';
import { refuseIfAny, type Problem } from '@greenroom/errors';
import type { Json, JsonObject } from '@greenroom/json';
import { TimeLimitedWorker } from '@greenroom/time-limit';

const SLOW_SCHEMAS: Problem = {
  code: 'limit_exceeded',
  path: ['agent', 'tools'],
  message: "The tools' schemas take too long to check. Simplify their patterns and references.",
};
const SLOW_PATTERNS: Problem = {
  code: 'limit_exceeded',
  path: [],
  message: 'The `matches` and `$regex` patterns take too long to check. Use fewer or smaller counts such as `{1000}`.',
};

/**
 * What is wrong with this regex, with this value for an input of a tool, with this response of a tool or, without a
 * response, with the tool's outcomes?
 */
export type Question =
  | { pattern: string }
  | { tool: string; input: string; value: Json }
  | { tool: string; response?: ToolResponse; when?: JsonObject };

export interface Batch {
  tools: ReadonlyMap<string, Tool>;
  questions: Question[];
}

const worker = new TimeLimitedWorker<Batch, Problem[][]>(
  new URL(`suite-validation-worker${extname(import.meta.url)}`, import.meta.url),
);

/** The checks that a user's schema or regex can make endless. They are gathered, and answered on another thread. */
export class SlowChecks {
  private readonly answers = new Map<string, Problem[]>();
  private readonly open = new Map<string, Question>();

  constructor(private readonly tools: ReadonlyMap<string, Tool>) {}

  get hasOpenQuestions(): boolean {
    return this.open.size > 0;
  }

  /** A new question has no problems until `answerAll` has answered it. */
  ask(question: Question): Problem[] {
    const key = JSON.stringify(question);
    const answer = this.answers.get(key);
    if (!answer) this.open.set(key, question);
    return answer ?? [];
  }

  async answerAll(timeout: number): Promise<void> {
    const [keys, questions] = [[...this.open.keys()], [...this.open.values()]];
    this.open.clear();
    const answers = await worker.run({ tools: this.tools, questions }, timeout);
    if (!answers) {
      const suspects = questions.map((question) => ('pattern' in question ? SLOW_PATTERNS : SLOW_SCHEMAS));
      return refuseIfAny([...new Set(suspects)]);
    }
    for (const [index, key] of keys.entries()) this.answers.set(key, answers[index]!);
  }
}

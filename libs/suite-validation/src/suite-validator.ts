import type { Agent, Criterion, Scenario, ToolRule } from '@greenroom/definitions';
import { MOST_PROBLEMS, refuseIfAny, within, type Problem } from '@greenroom/errors';
import { hasMatcher, type Json } from '@greenroom/json';
import { contradiction } from './contradictions.ts';
import { responseProblem } from './outcomes.ts';
import { matcherProblems, patternProblemsBy } from './patterns.ts';
import { SlowChecks } from './slow-checks.ts';
import { prohibitionProblems } from './unmatchable-inputs.ts';
import { Vocabulary } from './vocabulary.ts';

const CHECK_TIME_MS = 2000;
const CHECK_TIME_PER_SCENARIO_MS = 1;

class AnswersPending extends Error {
  override message = 'Schemas and regexes can be checked only inside `validate`.';
}

/** Checks that the parts of a suite fit each other and its agent. Each part has passed `validated`. */
export class SuiteValidator {
  private readonly vocabulary: Vocabulary;
  private readonly slow: SlowChecks;

  constructor(private readonly agent: Agent) {
    this.vocabulary = new Vocabulary(agent);
    this.slow = new SlowChecks(this.vocabulary.tools);
  }

  /**
   * `decide` must be pure: if it meets a schema or regex, it is run again once that has been checked on another
   * thread.
   */
  async validate<T>(decide: (validator: SuiteValidator) => T, scenarioCount = 1): Promise<T> {
    const timeout = CHECK_TIME_MS + Math.min(scenarioCount * CHECK_TIME_PER_SCENARIO_MS, 4 * CHECK_TIME_MS);
    for (;;) {
      try {
        return decide(this);
      } catch (error) {
        if (!(error instanceof AnswersPending)) throw error;
        await this.slow.answerAll(timeout);
      }
    }
  }

  /** Looks for the problems, and refuses if there are any. */
  refuse(problems: Iterable<Problem>): void {
    const found = Iterator.from(problems).take(MOST_PROBLEMS).toArray();
    if (this.slow.hasOpenQuestions) throw new AnswersPending();
    refuseIfAny(found);
  }

  *inAgent(path: Problem['path']): Generator<Problem> {
    for (const [index, tool] of (this.agent.tools ?? []).entries()) {
      if (tool.outcomes) yield* within([...path, 'tools', index], this.slow.ask({ tool: tool.name }));
    }
  }

  /** How a value departs from the schema of a tool's input, as the end of a sentence. Pass the result to `refuse`. */
  inInput(tool: string, input: string, value: Json): Problem[] {
    return this.vocabulary.tools.has(tool) && !hasMatcher(value) ? this.slow.ask({ tool, input, value }) : [];
  }

  inCriterion(criterion: Criterion): Problem[] {
    const inPatterns = patternProblemsBy(criterion, (pattern) => this.slow.ask({ pattern }));
    const tool = this.vocabulary.tools.get(criterion.neverCalled ?? '');
    // A mistaken matcher would be taken for a plain value, and reported twice.
    const inInputs = inPatterns.length ? [] : prohibitionProblems(criterion, tool);
    return [...this.vocabulary.criterionProblems(criterion), ...inPatterns, ...inInputs];
  }

  /** `shared` are the shared criteria that apply to it; `isShared` knows the ids of all. */
  *inScenario(
    path: Problem['path'],
    scenario: Scenario,
    shared: Criterion[],
    isShared: (criterionId: string) => boolean,
  ): Generator<Problem> {
    const { criteria = [], toolResponses = {} } = scenario;
    for (const [name, rules] of Object.entries(toolResponses)) {
      yield* within([...path, 'toolResponses', name], [...this.inRules(name, rules), ...this.inConditions(rules)]);
    }
    for (const [index, criterion] of criteria.entries()) {
      const problems = this.inCriterion(criterion);
      if (criterion.id && isShared(criterion.id)) {
        problems.push({
          code: 'duplicate',
          path: ['id'],
          message: `A shared criterion has the id \`${criterion.id}\`. Give this one another.`,
        });
      }
      if (problems.length) yield* within([...path, 'criteria', index], problems);
    }
    if (!scenario.toolResponses) return;
    for (const criterion of shared.concat(criteria)) {
      const found = contradiction(criterion, toolResponses);
      if (found) yield* within(path, [found]);
    }
  }

  private inConditions(rules: ToolRule[]): Problem[] {
    return rules.flatMap(({ when }, index) =>
      within(
        [index, 'when'],
        matcherProblems(when, (pattern) => this.slow.ask({ pattern })),
      ),
    );
  }

  private inRules(name: string, rules: ToolRule[]): Problem[] {
    const tool = this.vocabulary.tools.get(name);
    if (!tool) return this.vocabulary.toolProblems(name, []);
    return rules.flatMap((rule, index) =>
      (rule.sequence ?? [rule]).flatMap((response, step) => {
        const path = rule.sequence ? [index, 'sequence', step] : [index];
        if (tool.outcomes) return within(path, this.slow.ask({ tool: name, response, when: rule.when }));
        const problem = responseProblem(tool, response, rule.when);
        return problem ? within(path, [problem]) : [];
      }),
    );
  }
}

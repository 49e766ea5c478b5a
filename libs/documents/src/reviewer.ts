import { runInNewContext } from 'node:vm';
import type { RE2JS } from 're2js';
import type { Agent } from './agent.ts';
import { contradiction } from './contradictions.ts';
import type { Criterion } from './criterion.ts';
import { outcomeProblems, responseProblem } from './outcomes.ts';
import { Vocabulary } from './references.ts';
import { MOST_PROBLEMS, refuseIfAny, within, type Problem } from './refusal.ts';
import type { Scenario } from './scenario.ts';
import { Schemas } from './schemas.ts';
import type { ToolRule } from './tool-response.ts';

const SCHEMA_TIME_MS = 2000;
const SCHEMA_TIME_PER_SCENARIO_MS = 1;

/** Holds the parts of a suite against each other and against its agent. Each part has passed `validated`. */
export class Reviewer {
  private readonly vocabulary: Vocabulary;

  private constructor(
    private readonly agent: Agent,
    private readonly regexes?: typeof RE2JS,
    private readonly schemas?: Schemas,
  ) {
    this.vocabulary = new Vocabulary(agent);
  }

  /** Most suites need neither the regex engine nor the schema validator, and both are slow to load. */
  static async for(agent: Agent, { hasRegexes } = { hasRegexes: true }): Promise<Reviewer> {
    const regexes = hasRegexes ? (await import('re2js')).RE2JS : undefined;
    return new Reviewer(
      agent,
      regexes,
      agent.tools?.some(({ outcomes }) => outcomes) ? await Schemas.load() : undefined,
    );
  }

  /** Looks for the problems, and refuses if there are any. A user's schema can run for ever, so the search is timed. */
  refuse(problems: Iterable<Problem>, scenarioCount = 1): void {
    const search = () => Iterator.from(problems).take(MOST_PROBLEMS).toArray();
    if (!this.schemas) return refuseIfAny(search());
    const timeout = SCHEMA_TIME_MS + Math.min(scenarioCount * SCHEMA_TIME_PER_SCENARIO_MS, 4 * SCHEMA_TIME_MS);
    let found: Problem[];
    try {
      found = runInNewContext('search()', { search }, { timeout }) as Problem[];
    } catch (error) {
      if ((error as { code?: string }).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      found = [
        {
          path: ['agent', 'tools'],
          message: "The tools' schemas take too long to check. Simplify their patterns and references.",
        },
      ];
    }
    refuseIfAny(found);
  }

  *inAgent(path: Problem['path']): Generator<Problem> {
    for (const [index, tool] of (this.agent.tools ?? []).entries()) {
      if (tool.outcomes) yield* within([...path, 'tools', index], [...outcomeProblems(tool, this.schemas!)]);
    }
  }

  inCriterion(criterion: Criterion): Problem[] {
    const problems = this.vocabulary.criterionProblems(criterion);
    if (criterion.matches === undefined) return problems;
    try {
      this.regexes!.compile(criterion.matches);
    } catch (error) {
      const message = `${(error as Error).message}. Use RE2 syntax, which has no look-around or back-references.`;
      problems.push({ path: ['matches'], message });
    }
    return problems;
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
      yield* within([...path, 'toolResponses', name], this.inRules(name, rules));
    }
    for (const [index, criterion] of criteria.entries()) {
      const problems = this.inCriterion(criterion);
      if (criterion.id && isShared(criterion.id)) {
        problems.push({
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

  private inRules(name: string, rules: ToolRule[]): Problem[] {
    const tool = this.vocabulary.tools.get(name);
    if (!tool) return this.vocabulary.toolProblems(name, []);
    return rules.flatMap((rule, index) =>
      (rule.sequence ?? [rule]).flatMap((response, step) => {
        const problem = responseProblem(tool, response, rule.when, this.schemas);
        return problem ? within(rule.sequence ? [index, 'sequence', step] : [index], [problem]) : [];
      }),
    );
  }
}

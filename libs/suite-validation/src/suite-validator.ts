import {
  mostTurnsOf,
  onDay,
  problemsThroughout,
  today,
  whyNoHistory,
  type Agent,
  type Criterion,
  type ReferenceCall,
  type SavedWorld,
  type Scenario,
  type SharedCriterion,
  type ToolRule,
} from '@greenroom/definitions';
import { broken, MOST_PROBLEMS, prefixed, refuseIfAny, within, type Problem } from '@greenroom/errors';
import { hasMatcher, onlyPlaceholderIn, type Json } from '@greenroom/json';
import { contradiction } from './contradictions.ts';
import { responseProblem } from './outcomes.ts';
import { matcherProblems, patternProblemsBy } from './patterns.ts';
import { referenceProblems } from './reference-inputs.ts';
import { SlowChecks } from './slow-checks.ts';
import { prohibitionProblems } from './unmatchable-inputs.ts';
import { Vocabulary } from './vocabulary.ts';
import { ruleProblems, stateCheckProblems, worldCheckProblems } from './worlds.ts';

const CHECK_TIME_MS = 2000;
const CHECK_TIME_PER_SCENARIO_MS = 1;

class AnswersPending extends Error {
  override message = 'Schemas and regexes can be checked only inside `validate`.';
}

function unreachableTurns(criterion: Criterion, scenario: Scenario): Problem[] {
  const most = mostTurnsOf(scenario);
  const message = `This scenario ends after turn ${most} at the latest. Name an earlier turn, or \`last\`.`;
  return problemsThroughout(criterion, ({ turn }) => broken([Number(turn) > most, 'incompatible', 'turn', message]));
}

/** Checks that the parts of a suite fit each other and its agent. Each part has passed `validated`. */
export class SuiteValidator {
  private readonly vocabulary: Vocabulary;
  private readonly slow: SlowChecks;

  constructor(
    private readonly agent: Agent,
    private readonly world?: SavedWorld,
  ) {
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
    return problemsThroughout(criterion, (part) => this.inChecks(part));
  }

  private inChecks(criterion: Criterion): Problem[] {
    const inPatterns = patternProblemsBy(criterion, (pattern) => this.slow.ask({ pattern }));
    const tool = this.vocabulary.tools.get(criterion.neverCalled ?? '');
    // A mistaken matcher would be taken for a plain value, and reported twice.
    const inInputs = inPatterns.length ? [] : prohibitionProblems(criterion, tool);
    return [
      ...this.vocabulary.criterionProblems(criterion),
      ...inPatterns,
      ...inInputs,
      ...worldCheckProblems(criterion, this.world),
      ...(criterion.endsLike ?? []).flatMap((call, index) => within(['endsLike', index], this.inReference(call))),
    ];
  }

  private inReference(call: ReferenceCall): Problem[] {
    const tool = this.vocabulary.tools.get(call.tool);
    return tool?.parameters
      ? referenceProblems(call, tool.parameters, (...input) => this.inInput(call.tool, ...input))
      : [];
  }

  /** One with placeholders can be checked in full only beside a scenario, with `inSharing`. */
  inShared(criterion: SharedCriterion): Problem[] {
    return criterion.placeholders ? this.vocabulary.criterionProblems(criterion) : this.inCriterion(criterion);
  }

  /** What is wrong with a shared criterion once its placeholders are filled for this scenario. */
  inSharing(criterion: SharedCriterion, { facts, placeholders }: Scenario): Problem[] {
    if (!criterion.placeholders) return [];
    const unfilled: Problem[] = [];
    const [filled] = onDay({ facts, placeholders, criteria: [criterion] }, today(), unfilled).criteria;
    const own = unfilled.flatMap(({ path, ...rest }) => (path[0] === 'facts' ? [] : { ...rest, path: path.slice(2) }));
    return own.length ? own : [...this.inCriterion(filled!), ...this.inFilledInputs(criterion, filled!)];
  }

  /** A fact keeps its type, so the number 1042 would fail every agent whose tool takes the text "1042". */
  private inFilledInputs(written: Criterion, { called, mayCall, with: inputs = {} }: Criterion): Problem[] {
    const tool = called ?? mayCall;
    return Object.entries(tool ? (written.with ?? {}) : {}).flatMap(([input, value]) => {
      if (typeof value !== 'string' || value === inputs[input] || !onlyPlaceholderIn(value)) return [];
      return this.inInput(tool!, input, inputs[input] ?? null).map(({ code, message }) => ({
        code,
        path: ['with', input],
        message: `\`${value}\` is ${JSON.stringify(inputs[input])}, which \`${tool}\` does not take: ${message}`,
      }));
    });
  }

  /** `shared` are the shared criteria that apply to it; `isShared` knows the ids of all. */
  *inScenario(
    path: Problem['path'],
    saved: Scenario,
    shared: SharedCriterion[],
    isShared: (criterionId: string) => boolean,
  ): Generator<Problem> {
    const unfilled: Problem[] = [];
    const scenario = onDay(saved, today(), unfilled);
    if (unfilled.length) return yield* within(path, unfilled);
    const reason = scenario.history?.length && whyNoHistory(this.agent);
    if (reason) yield { code: 'incompatible', path: [...path, 'history'], message: reason };
    for (const criterion of shared) {
      for (const problem of this.inSharing(criterion, saved))
        yield { code: problem.code, path, ...prefixed(`In the shared criterion \`${criterion.id!}\`: `, problem) };
    }
    const { criteria = [], toolResponses = {} } = scenario;
    for (const [name, rules] of Object.entries(toolResponses)) {
      yield* within([...path, 'toolResponses', name], [...this.inRules(name, rules), ...this.inConditions(rules)]);
    }
    for (const [index, criterion] of criteria.entries()) {
      const problems = [...this.inCriterion(criterion), ...unreachableTurns(criterion, scenario)];
      if (saved.placeholders) problems.push(...this.inFilledInputs(saved.criteria![index]!, criterion));
      if (!problems.length) problems.push(...stateCheckProblems(criterion, scenario, this.world));
      if (criterion.id && isShared(criterion.id)) {
        problems.push({
          code: 'duplicate',
          path: ['id'],
          message: `A shared criterion has the id \`${criterion.id}\`. Give this one another.`,
        });
      }
      if (problems.length) yield* within([...path, 'criteria', index], problems);
    }
    const filledShared = onDay({ facts: scenario.facts, criteria: shared }, today()).criteria;
    for (const criterion of filledShared) {
      for (const problem of stateCheckProblems(criterion, scenario, this.world))
        yield { code: problem.code, path, ...prefixed(`For the shared criterion \`${criterion.id}\`: `, problem) };
    }
    if (!scenario.toolResponses) return;
    yield* within(path, ruleProblems(scenario, this.world));
    for (const criterion of filledShared.concat(criteria)) {
      if (this.mayReachWorld(criterion)) continue;
      const found = contradiction(criterion, toolResponses);
      if (found) yield* within(path, [found]);
    }
  }

  private inConditions(rules: ToolRule[]): Problem[] {
    return rules.flatMap((rule, index) =>
      (['when', 'whenState'] as const).flatMap((field) =>
        within(
          [index, field],
          matcherProblems(rule[field], (pattern) => this.slow.ask({ pattern })),
        ),
      ),
    );
  }

  /** The world answers what no rule does, and may give what a check expects. */
  mayReachWorld({ called, mayCall }: Criterion): boolean {
    return Boolean(this.world?.isSandbox ?? this.world?.tools.includes(called ?? mayCall ?? ''));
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

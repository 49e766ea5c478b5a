import { checksOf } from '@greenroom/checks';
import { specialistsOf, toolsOf, type Agent, type Criterion, type Tool } from '@greenroom/definitions';
import { chooseFrom, type Problem } from '@greenroom/errors';

/** The names of an agent's tools and specialists, against which checks and responses are held. */
export class Vocabulary {
  readonly tools: Map<string, Tool>;
  private readonly specialists: string[];
  /** An agent that runs its own tools need not list them, and then any name may be right. */
  private readonly mayOmit: boolean;

  constructor(private readonly agent: Agent) {
    this.tools = new Map(toolsOf(agent).map((tool) => [tool.name, tool]));
    this.specialists = specialistsOf(agent);
    this.mayOmit = 'toolsMocked' in agent || 'url' in agent;
  }

  toolProblems(name: string, path: Problem['path']): Problem[] {
    if (this.tools.has(name) || (this.mayOmit && !this.tools.size)) return [];
    const advice = this.tools.size ? chooseFrom([...this.tools.keys()], name) : 'Add it to `agent.tools`.';
    return [{ code: 'unknown_name', path, message: `The agent has no tool \`${name}\`. ${advice}` }];
  }

  criterionProblems(criterion: Criterion): Problem[] {
    const problems = checksOf(criterion).flatMap(({ name, value, holds }) => {
      if (holds === 'specialist') return this.specialistProblems(value as string, [name]);
      if (name === 'endsLike')
        return criterion.endsLike!.flatMap(({ tool }, index) => this.toolProblems(tool, [name, index, 'tool']));
      if (holds !== 'tools') return [];
      if (!Array.isArray(value)) return this.toolProblems(value as string, [name]);
      return (value as string[]).flatMap((tool, index) => this.toolProblems(tool, [name, index]));
    });
    return problems.length || !criterion.specialist ? problems : this.reachProblems(criterion.specialist, criterion);
  }

  private specialistProblems(name: string, path: Problem['path']): Problem[] {
    if (this.specialists.includes(name) || (this.mayOmit && !this.specialists.length)) return [];
    const advice = this.specialists.length
      ? chooseFrom(this.specialists, name)
      : 'Give the tool that routes to it a `routesTo`.';
    return [{ code: 'unknown_name', path, message: `The agent has no specialist \`${name}\`. ${advice}` }];
  }

  /** Whether the specialist has the tool that the same criterion asks for. */
  private reachProblems(specialist: string, criterion: Criterion): Problem[] {
    const check = criterion.called ? 'called' : 'mayCall';
    const name = criterion[check];
    const usable = toolsOf(this.agent, specialist).map((tool) => tool.name);
    if (!name || !this.tools.has(name) || usable.includes(name)) return [];
    return [
      {
        code: 'incompatible',
        path: [check],
        message: `\`${specialist}\` cannot call \`${name}\`. ${chooseFrom(usable, name)}`,
      },
    ];
  }
}

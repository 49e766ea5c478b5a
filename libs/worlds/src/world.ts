import { hash } from 'node:crypto';
import { FaultError, type AttemptEventType, type NewEvent } from '@greenroom/contracts';
import { rulesFor, type PlannedScenario, type ReferenceCall, type Scenario } from '@greenroom/definitions';
import { listed } from '@greenroom/errors';
import { withChanges, withRegexes, type Change, type Json, type JsonObject } from '@greenroom/json';
import { searchTexts } from '@greenroom/regex';
import { callCode } from '@greenroom/world-code';
import { chooseResponse, filledResponse, recovers, ruleKey } from './rules.ts';

export type AttemptEvents = readonly NewEvent<AttemptEventType>[];

/** A world's code, or a starting state as JSON. All attempts that start from a state share one parsed copy of it. */
export class WorldText {
  private parsed?: JsonObject;

  constructor(
    readonly text: string,
    readonly id = hash('sha256', text).slice(0, 32),
  ) {}

  get state(): JsonObject {
    return (this.parsed ??= JSON.parse(this.text) as JsonObject);
  }
}

/** Where the texts of one run's worlds are read from. */
export interface WorldTexts {
  /** Whose thread runs the code. */
  owner: string;
  ofSuite(id: string): Promise<WorldText>;
  /** A sandbox's starting state, which the run stored. */
  ofRun(id: string): Promise<WorldText>;
}

export interface WorldAnswer {
  output?: Json;
  error?: string;
  changes: Change[];
}

/** One attempt's own state, and the tools that work on it. */
export interface LiveWorld {
  readonly origin: 'world' | 'sandbox';
  readonly state: JsonObject;
  /** The tools that it is known to answer. A sandbox is sent any. */
  readonly tools: readonly string[];
  /** Runs a tool, and takes its changes into `state`. A call of `endsLike` that is seen to be mistyped is a fault. */
  call(tool: string, input: JsonObject, isReference?: boolean): Promise<WorldAnswer>;
  /** Takes the changes of a saved rule. */
  apply(changes: Change[]): void;
}

export const answers = ({ origin, tools }: Pick<LiveWorld, 'origin' | 'tools'>, tool: string): boolean =>
  origin === 'sandbox' || tools.includes(tool);

const worldFault = (message: string): FaultError => new FaultError({ source: 'tools', kind: 'misbehaviour', message });

export const openingIn = (events: AttemptEvents) => events.find((event) => event.type === 'WorldOpened')?.data;

/** All that the conversation changed, in order. */
export const changesIn = (events: AttemptEvents): Change[] =>
  events.flatMap(({ type, data }) => ((type === 'ToolAnswered' || type === 'StateChanged') && data.changes) || []);

/** What of a scenario decides how its world answers. */
export type WorldScenario = Pick<PlannedScenario, 'id' | 'world' | 'toolResponses'>;

interface Origin {
  owner: string;
  scenario: WorldScenario;
  date: string;
  stored?: WorldText;
  code?: WorldText;
}

/** A world that Greenroom keeps: a stored state, the changes to it, and the suite's code. */
export class LocalWorld implements LiveWorld {
  readonly origin = 'world';
  readonly tools: readonly string[];
  state: JsonObject;
  /** From the stored state. */
  changes: Change[] = [];
  /** How many calls to each of the code's tools have changed the state. */
  private writes = new Map<string, number>();

  /** The world as it stands after these events of an attempt. Nothing, if the attempt has none. */
  static async after(events: AttemptEvents, scenario: WorldScenario, texts: WorldTexts) {
    const opening = openingIn(events);
    if (!opening) return undefined;
    const { stateId, isSandbox, date, changes = [] } = opening;
    const codeId = scenario.world?.codeId;
    const stored = stateId ? await (isSandbox ? texts.ofRun(stateId) : texts.ofSuite(stateId)) : undefined;
    const code = codeId ? await texts.ofSuite(codeId) : undefined;
    const world = new LocalWorld({ owner: texts.owner, scenario, date, stored, code });
    world.apply(changes);
    world.follow(events);
    return world;
  }

  constructor(readonly source: Origin) {
    this.state = source.stored?.state ?? {};
    this.tools = source.scenario.world?.tools ?? [];
  }

  /** Takes the changes that these events recorded. */
  follow(events: AttemptEvents): void {
    this.apply(changesIn(events));
    for (const { type, data } of events)
      if (type === 'ToolAnswered' && data.call.origin === 'world' && data.changes) this.countWrite(data.call.name);
  }

  copy(): LocalWorld {
    const { state, changes, writes } = this;
    return Object.assign(new LocalWorld(this.source), { state, changes, writes: new Map(writes) });
  }

  apply(changes: Change[]): void {
    if (!changes.length) return;
    this.state = withChanges(this.state, changes);
    this.changes = this.changes.concat(changes);
  }

  async call(tool: string, input: JsonObject, isReference = false): Promise<WorldAnswer> {
    const { owner, scenario, date, stored, code } = this.source;
    // Calls that change nothing do not count, so an agent that looks around first draws the same ids as `endsLike`.
    const seed = JSON.stringify([scenario.id, tool, this.writes.get(tool) ?? 0]);
    const job = { tool, input, changes: this.changes, date, seed, watchesInputs: isReference };
    const answer = await callCode({ owner, code: code!, state: stored }, job);
    if ('failure' in answer) throw worldFault(`The world's code for ${tool} ${answer.failure}.`);
    const { output, error, changes, inputs } = answer;
    if (!changes.length && inputs?.unread.length && inputs.missed.length) {
      const { unread, missed } = inputs;
      throw worldFault(
        `${tool} changed nothing: it looked for the input ${listed(missed)}, and never read ${listed(unread)}. Mend the name, or leave the call out.`,
      );
    }
    this.apply(changes);
    if (changes.length) this.countWrite(tool);
    return { output, error, changes };
  }

  private countWrite(tool: string): void {
    this.writes.set(tool, (this.writes.get(tool) ?? 0) + 1);
  }
}

/**
 * Answers calls that no agent is waiting on, as it would an agent's: by a rule, or else by the world. It gives the
 * errors, and throws a FaultError for a call that cannot be run, which must not pass for one that changed nothing.
 */
export async function playCalls(
  world: LiveWorld,
  calls: readonly ReferenceCall[],
  toolResponses: Scenario['toolResponses'],
  { served = new Map<string, number>(), isReference = false } = {},
): Promise<string[]> {
  const errors: string[] = [];
  for (const [index, { tool, with: input = {} }] of calls.entries()) {
    const rules = rulesFor(tool, toolResponses);
    const values = { input, state: world.state };
    const chosen = await withRegexes(searchTexts, (test) => chooseResponse(tool, rules, values, served, test));
    if ('fault' in chosen) throw worldFault(chosen.fault);
    let answer: Omit<WorldAnswer, 'output'>;
    if (chosen.value) {
      const key = ruleKey(tool, chosen.value.rule);
      served.set(key, (served.get(key) ?? 0) + 1);
      answer = filledResponse(chosen.value.response, values);
      world.apply(answer.changes);
      // Taken as it stands, this would pass an agent that gives up, and fail one that tries again.
      const isPassing = answer.error !== undefined && recovers(rules[chosen.value.rule]!, served.get(key)!);
      if (isReference && isPassing && calls.findLastIndex((call) => call.tool === tool) === index)
        throw worldFault(
          `${tool} met an error in a sequence, and was not tried again. List the call once more if the agent should retry, or else leave it out.`,
        );
    } else if (answers(world, tool)) answer = await world.call(tool, input, isReference);
    else throw worldFault(`Neither a saved response nor the world's code answers ${tool} with these inputs.`);
    if (answer.error !== undefined) errors.push(`${tool}: ${answer.error.slice(0, 200).toWellFormed()}`);
  }
  return errors;
}

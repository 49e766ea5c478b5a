// What a suite already shows of the agent's data, so that a draft's ids can look like those that the agent accepts.
import type { Scenario, Tool } from '@greenroom/definitions';
import { isObject, parsedIfJson, type Json } from '@greenroom/json';
import { inputsOf, namesAnId, subjectOf } from './inputs.ts';

const MOST_SCENARIOS_READ = 200;
const MOST_NAMES = 40;
const MOST_VALUES = 3;
const MOST_ID_LENGTH = 80;
const MOST_RESPONSES = 20;
const MOST_RESPONSE_LENGTH = 1500;

interface Id {
  name: string;
  /** What the id is of, such as `order`. */
  kind: string;
  value: string;
}

/** The ids anywhere within a value, known by their keys. */
export function* idsIn(value: Json | undefined, name = ''): Generator<Id> {
  if (Array.isArray(value)) for (const item of value) yield* idsIn(item, name);
  else if (isObject(value)) for (const [key, child] of Object.entries(value)) yield* idsIn(child, key);
  else if (typeof value === 'string' || typeof value === 'number') {
    const text = String(value);
    const isId = namesAnId(name) && text && text.length <= MOST_ID_LENGTH && !text.includes('{{');
    if (isId) yield { name, kind: subjectOf(name), value: text };
  }
}

const responsesIn = ({ toolResponses = {} }: Scenario) =>
  Object.entries(toolResponses).flatMap(([tool, rules]) =>
    rules.flatMap((rule) => (rule.sequence ?? [rule]).map(({ returns }) => ({ tool, when: rule.when, returns }))),
  );

function* sourcesOfIds(tools: Tool[], scenarios: Scenario[]): Generator<Json | undefined> {
  for (const tool of tools) {
    for (const [name, { examples = [], example = [] }] of inputsOf(tool)) yield { [name]: [examples, example] };
    for (const { input, returns = null } of (tool.outcomes ?? []).flatMap(({ examples = [] }) => examples))
      yield* [input, parsedIfJson(returns)];
  }
  for (const scenario of scenarios) {
    yield* [scenario.facts, scenario.context];
    for (const { when, returns = null } of responsesIn(scenario)) yield* [when, parsedIfJson(returns)];
  }
}

/** `A-1042` and `BC-77` have one form: letters, a dash, digits. */
const formOf = (id: string) => id.replace(/\p{L}+/gu, 'A').replace(/\p{N}+/gu, '9');

export class KnownValues {
  private readonly scenarios: Scenario[];
  /** By what they identify. */
  private readonly ids = new Map<string, { name: string; values: Set<string> }>();

  constructor(tools: Tool[], scenarios: Scenario[]) {
    this.scenarios = scenarios.slice(0, MOST_SCENARIOS_READ);
    for (const source of sourcesOfIds(tools, this.scenarios)) {
      for (const { name, kind, value } of idsIn(source)) {
        const known = this.ids.get(kind) ?? { name, values: new Set() };
        known.values.add(value);
        this.ids.set(kind, known);
      }
    }
  }

  /** A few ids of each kind, for the model. */
  exampleIds(): Record<string, string[]> {
    const kinds = this.ids.values().take(MOST_NAMES);
    return Object.fromEntries(kinds.map(({ name, values }) => [name, values.values().take(MOST_VALUES).toArray()]));
  }

  /** The first facts that are short enough to show. */
  exampleFacts(): Json[] {
    const facts = this.scenarios.flatMap((scenario) => scenario.facts ?? []);
    return facts.filter(isShort).slice(0, MOST_VALUES);
  }

  /** One saved response of each tool, for the model. */
  exampleResponses(): Record<string, Json> {
    const examples = new Map<string, Json>();
    for (const { tool, returns } of this.scenarios.values().flatMap(responsesIn)) {
      if (returns !== undefined && !examples.has(tool) && isShort(returns)) examples.set(tool, returns);
    }
    return Object.fromEntries(examples.entries().take(MOST_RESPONSES));
  }

  /** If the known ids of this kind are several and share a form that this id lacks, gives one of them as an example. */
  unlike({ kind, value }: Id): string | undefined {
    const known = [...(this.ids.get(kind)?.values ?? [])];
    const forms = new Set(known.map(formOf));
    return known.length > 1 && forms.size === 1 && !forms.has(formOf(value)) ? known[0] : undefined;
  }
}

const isShort = (value: Json) => JSON.stringify(value).length <= MOST_RESPONSE_LENGTH;

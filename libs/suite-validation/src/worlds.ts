// Whether a suite's world loads, and whether its scenarios ask only what that world can give.
import {
  hasOwnState,
  MAX_STATE_MIB,
  problemsThroughout,
  responsesIn,
  rulesFor,
  type Criterion,
  type SavedWorld,
  type Scenario,
  type World,
} from '@greenroom/definitions';
import { broken, chooseFrom, refuseIfAny, within, type Problem } from '@greenroom/errors';
import { hasMatcher, matchersIn } from '@greenroom/json';
import { exportsOf } from '@greenroom/world-code';
import { WorldText } from '@greenroom/worlds';
import { misspeltForRules } from './reference-inputs.ts';

export interface LoadedWorld {
  saved: SavedWorld;
  texts: WorldText[];
}

const NO_FILES = 'A server reads no files. Give the contents instead, or push the suite with the CLI.';
const NO_EXPORTS = 'The code exports no function. Write `export const tools = { … }` or `export const checks = { … }`.';
const TOOLS_IN_SANDBOX = 'The sandbox answers the tools, so these would never run. Export only `checks`.';
const SET_IN_SANDBOX = 'Only the sandbox can change its state. Remove `set`, or let the sandbox answer this call.';

/** Matchers are spelt as in MongoDB, so people try its updates too. */
const UPDATE_OPERATOR = /^\$(set|unset|inc|mul|push|pull|pop|addToSet)$/;

const refuse = (...rules: Parameters<typeof broken>) => refuseIfAny(within(['world'], broken(...rules)));

/** Runs the code once, on `owner`'s thread, or refuses the world. An empty one is none. */
export async function loadWorld(world: World = {}, owner: string): Promise<LoadedWorld | undefined> {
  refuse(
    [world.stateFile, 'invalid_value', 'stateFile', NO_FILES],
    [world.codeFile, 'invalid_value', 'codeFile', NO_FILES],
  );
  if (!world.state && !world.code && !world.url) return undefined;
  const json = world.state && JSON.stringify(world.state);
  const isTooLarge = json && Buffer.byteLength(json) > MAX_STATE_MIB * 2 ** 20;
  refuse([
    isTooLarge,
    'limit_exceeded',
    'state',
    `A state holds at most ${MAX_STATE_MIB} MiB. Use a sandbox for more.`,
  ]);

  const [state, code] = [json, world.code].map((text) => (text ? new WorldText(text) : undefined));
  const loaded = code ? await exportsOf({ owner, code }) : { tools: [], checks: [] };
  if ('failure' in loaded) {
    const place = loaded.line ? `On its line ${loaded.line}, it` : 'It';
    refuse([true, 'invalid_value', 'code', `The code does not load. ${place} ${loaded.failure}.`]);
    return undefined;
  }
  const { tools, checks } = loaded;
  refuse(
    [code && !tools.length && !checks.length, 'incomplete', 'code', NO_EXPORTS],
    [world.url && tools.length, 'incompatible', 'code', TOOLS_IN_SANDBOX],
  );
  return {
    saved: { stateId: state?.id, codeId: code?.id, tools, checks, isSandbox: world.url ? true : undefined },
    texts: [state, code].filter((text) => text !== undefined),
  };
}

/** What is wrong with a criterion in any scenario. */
export function worldCheckProblems({ check, endsLike = [] }: Criterion, world?: SavedWorld): Problem[] {
  const { checks = [] } = world ?? {};
  const advice = checks.length
    ? chooseFrom(checks, check)
    : `Add \`export const checks = { ${check}({ transcript, state }) { … } }\` to \`world.code\`.`;
  const message = 'These are the inputs of a call that is made, so give values. To match a range, check `state`.';
  return [
    ...broken([
      check && !checks.includes(check),
      'unknown_name',
      'check',
      `The world's code has no check \`${check}\`. ${advice}`,
    ]),
    ...endsLike.flatMap((call, index) =>
      within(['endsLike', index], broken([hasMatcher(call.with), 'invalid_value', 'with', message])),
    ),
  ];
}

/** What keeps a criterion from meaning anything in this scenario. */
export const stateCheckProblems = (criterion: Criterion, scenario: Scenario, world?: SavedWorld): Problem[] =>
  problemsThroughout(criterion, (part) => problemsInScenario(part, scenario, world));

function problemsInScenario({ state, endsLike }: Criterion, scenario: Scenario, world?: SavedWorld): Problem[] {
  if (!state && !endsLike) return [];
  if (!world && !hasOwnState(scenario)) {
    const message = 'There is no state to check. Give the suite a `world`, or the scenario a `state`.';
    return [{ code: 'incomplete', path: [state ? 'state' : 'endsLike'], message }];
  }
  if (!endsLike?.length || world?.isSandbox) return [];

  const { toolResponses = {} } = scenario;
  const { tools = [] } = world ?? {};
  const known = [...new Set([...tools, ...Object.keys(toolResponses)])];
  const unknown = endsLike.flatMap((call, index): Problem[] => {
    const { tool } = call;
    if (tools.includes(tool)) return [];
    if (known.includes(tool)) return within(['endsLike', index], misspeltForRules(call, rulesFor(tool, toolResponses)));
    const message = `Neither the world's code nor a saved response answers \`${tool}\`, so this call cannot be made. Add one, or leave the call out. ${chooseFrom(known, tool)}`;
    return [{ code: 'unknown_name', path: ['endsLike', index, 'tool'], message }];
  });
  const mayWrite = (tool: string) => {
    const rules = rulesFor(tool, toolResponses);
    const answersAll = rules.some(({ when, whenState, repeat }) => !when && !whenState && repeat !== 'none');
    return responsesIn(rules).some(({ set }) => set) || (tools.includes(tool) && !answersAll);
  };
  if (unknown.length || endsLike.some(({ tool }) => mayWrite(tool))) return unknown;
  const message =
    "Saved responses without a `set` answer all of these calls, so an agent that did nothing would pass. Add a `set`, let the world's code answer, or write `endsLike: []`.";
  return [{ code: 'contradiction', path: ['endsLike'], message }];
}

/** Paths start at the scenario. */
export function ruleProblems({ toolResponses = {} }: Scenario, world?: SavedWorld): Problem[] {
  return Object.entries(toolResponses).flatMap(([tool, rules]) =>
    rules.flatMap((rule, index): Problem[] => {
      const patches = responsesIn([rule]).flatMap(({ set }) => set ?? []);
      if (!patches.length) return [];
      const path = ['toolResponses', tool, index];
      if (world?.isSandbox) return [{ code: 'incompatible', path, message: SET_IN_SANDBOX }];
      const keys = Array.from(matchersIn(patches), ({ matcher }) => Object.keys(matcher));
      const operator = keys.flat().find((key) => UPDATE_OPERATOR.test(key));
      const message = `\`set\` is a merge patch, so it would store \`${operator}\` as a field. Give the new value, or compute it in the world's \`code\`.`;
      return operator ? [{ code: 'invalid_value', path, message }] : [];
    }),
  );
}

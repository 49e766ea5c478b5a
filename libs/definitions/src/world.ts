import { broken, type Problem } from '@greenroom/errors';
import type { JsonObject } from '@greenroom/json';
import { Duration, Flag, HttpHeaders, Mapping, Text, Url } from '@greenroom/validation';
import { Variables } from './model.ts';

export const MAX_STATE_MIB = 32;
const MAX_CODE_LENGTH = 2 ** 20;

/** A team's own server, which keeps a state for each session and runs the tools on it. */
export class Sandbox {
  @Url({ optional: true, about: "The address of the team's own sandbox, up to `/sessions`." })
  url?: string;

  @Text({ optional: true, about: "The sandbox's key, or `secret:NAME`. It is stored as a secret." })
  apiKey?: string;

  @HttpHeaders({ optional: true, about: 'Extra headers for the sandbox. Their values are stored as secrets.' })
  headers?: Record<string, string>;

  @Variables()
  variables?: Record<string, string>;

  @Duration({ optional: true, about: 'The longest wait for one answer of the sandbox. Default: 60s.' })
  timeout?: string;
}

/** A state that tools read and change. Each attempt gets its own copy. */
export class World extends Sandbox {
  @Mapping({ optional: true, about: `What every attempt starts from. At most ${MAX_STATE_MIB} MiB as JSON.` })
  state?: JsonObject;

  @Text({ optional: true, filled: true, about: 'In a suite file: a JSON or YAML file that holds `state`.' })
  stateFile?: string;

  @Text({
    optional: true,
    filled: true,
    maxLength: MAX_CODE_LENGTH,
    about: 'A JavaScript module that exports `tools`, `checks` or both: objects of functions, by name.',
  })
  code?: string;

  @Text({ optional: true, filled: true, about: 'In a suite file: a file that holds `code`.' })
  codeFile?: string;

  static check({ state, stateFile, code, codeFile, url, apiKey, headers, timeout }: World): Problem[] {
    return broken(
      [state && stateFile, 'incompatible', 'stateFile', 'Give either `state` or `stateFile`.'],
      [code && codeFile, 'incompatible', 'codeFile', 'Give either `code` or `codeFile`.'],
      [
        url && (state ?? stateFile),
        'incompatible',
        state ? 'state' : 'stateFile',
        "A sandbox keeps its own state. Remove this, or give a scenario's `state`, which is sent to the sandbox.",
      ],
      [!url && (apiKey ?? headers ?? timeout), 'incomplete', undefined, "Add the sandbox's `url`."],
    );
  }
}

/** A world as a suite and its plans hold it. Its state and code are stored once, apart from them, under their hashes. */
export class SavedWorld {
  @Text({ optional: true })
  stateId?: string;

  @Text({ optional: true })
  codeId?: string;

  @Text({ list: true, about: 'The tools that its code answers.' })
  tools!: string[];

  @Text({ list: true, about: 'The functions that a `check` may name.' })
  checks!: string[];

  @Flag({ optional: true, about: 'A sandbox keeps the state, and answers the tools.' })
  isSandbox?: boolean;
}

/** A tool call that `endsLike` makes. */
export class ReferenceCall {
  @Text({ filled: true })
  tool!: string;

  @Mapping({ optional: true, about: 'Its inputs.' })
  with?: JsonObject;

  // Dropping an empty `with:` would make another call than the one that was meant.
  static refusesEmpty = true;
}

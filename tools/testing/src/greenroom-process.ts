import { join } from 'node:path';
import { Child, type ChildOptions, type Environment } from './child.ts';
import { Daemon } from './daemon.ts';
import { ROOT } from './scratch.ts';

// A developer's own keys, server, collector and proxy must never be reached from a test.
const OWN_SETTINGS = /^(GREENROOM|OPENAI|OTEL)_|^(https?|no)_proxy$/i;

export const withoutOwnSettings = (): Environment => ({
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !OWN_SETTINGS.test(name))),
  FORCE_COLOR: undefined,
});

/** Starts the built CLI. */
export function startGreenroom(args: readonly string[], { cwd, env, input }: ChildOptions): Child {
  return new Child(process.execPath, [join(ROOT, 'bin', 'greenroom.js'), ...args], {
    cwd,
    input,
    // Tests write each version of a suite to a new file.
    env: { ...withoutOwnSettings(), GREENROOM_REPLACE_SUITES: 'true', ...env },
  });
}

/** `greenroom serve`, of one service or of all. A gateway keeps its address when it is restarted. */
export class ServeProcess extends Daemon {
  readonly url: string;

  constructor(port: number, args: readonly string[], options: ChildOptions) {
    super(
      () => startGreenroom(['serve', '--port', String(port), ...args], options),
      (child) => child.printed(/is listening on|is running/),
    );
    this.url = `http://127.0.0.1:${port}`;
  }
}

import { milliseconds } from '@greenroom/duration';
import { Refusal, type Problem } from '@greenroom/errors';
import { fieldsOf, fromText, validated } from '@greenroom/validation';
import { Settings } from './settings.ts';

export const MIN_KEY_LENGTH = 16;

const MIN_LEASE_MS = 1000;
const ADDRESSES = ['GREENROOM_PUBLIC_URL', 'OPENAI_BASE_URL'] as const;
const PROXIES = ['HTTPS_PROXY', 'HTTP_PROXY'] as const;

/** Refuses with every mistake at once. No message repeats a value, since many are secret. */
export function readSettings(environment: NodeJS.ProcessEnv): Settings {
  const given = [...fieldsOf(Settings).keys()]
    .map((name) => [name, textOf(name, environment)] as const)
    .filter(([, text]) => text);
  const settings = Object.assign(new Settings(), fromText(Settings, Object.fromEntries(given)));
  const problems = [...fieldProblems(settings), ...otherProblems(settings)];
  if (problems.length) throw new Refusal('invalid', 'The environment has mistakes.', problems);
  settings.GREENROOM_PUBLIC_URL &&= settings.GREENROOM_PUBLIC_URL.replace(/\/+$/, '');
  return settings;
}

/** Proxy variables are read as curl reads them: lower case comes first, and the scheme is optional. */
function textOf(name: string, environment: NodeJS.ProcessEnv): string | undefined {
  if (!name.endsWith('_PROXY')) return environment[name]?.trim();
  const text = environment[name.toLowerCase()]?.trim() || environment[name]?.trim();
  if (!text || name === 'NO_PROXY') return text;
  // undici's `socks5` leaves names to the proxy, which curl calls `socks5h`.
  return text.includes('://') ? text.replace(/^socks5h:/, 'socks5:') : `http://${text}`;
}

function fieldProblems(settings: Settings): Problem[] {
  try {
    validated(Settings, { ...settings });
    return [];
  } catch (error) {
    if (error instanceof Refusal) return error.problems;
    throw error;
  }
}

function* otherProblems(settings: Settings): Generator<Problem> {
  const { GREENROOM_MONGODB_URL: mongodb, GREENROOM_NATS_URL: nats, GREENROOM_MASTER_KEY: masterKey } = settings;
  const problem = (name: keyof Settings, message: string): Problem => ({
    code: 'invalid_value',
    path: [name],
    message,
  });

  for (const name of ADDRESSES) {
    const url = settings[name];
    if (url && !/^https?:$/.test(URL.parse(url)?.protocol ?? '')) {
      yield problem(name, 'Give a whole address that starts with http:// or https://.');
    }
  }
  for (const name of PROXIES) {
    const url = settings[name];
    if (url && !/^(https?|socks5):$/.test(URL.parse(url)?.protocol ?? '')) {
      yield problem(name, 'Give an http://, https:// or socks5:// address, with any password percent-encoded.');
    }
  }
  if (mongodb && !/^mongodb(\+srv)?:\/\//.test(mongodb)) {
    yield problem('GREENROOM_MONGODB_URL', 'Give an address that starts with mongodb:// or mongodb+srv://.');
  }
  if (!mongodb !== !nats) {
    const missing = mongodb ? 'GREENROOM_NATS_URL' : 'GREENROOM_MONGODB_URL';
    yield problem(missing, 'A cluster needs both MongoDB and NATS. Set this too, or neither.');
  }
  if (milliseconds(settings.GREENROOM_LEASE) < MIN_LEASE_MS) {
    yield problem('GREENROOM_LEASE', 'Give 1s or more. With less, workers that are only busy lose their work.');
  }
  if (masterKey && masterKey.length < MIN_KEY_LENGTH) {
    yield problem(
      'GREENROOM_MASTER_KEY',
      `Give ${MIN_KEY_LENGTH} characters or more, as from \`openssl rand -hex 32\`.`,
    );
  }
}

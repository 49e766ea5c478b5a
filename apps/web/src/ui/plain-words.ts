import type { Problem } from '@greenroom/sdk';

type Path = Problem['path'];

/** What the forms call the fields whose keys say something else. */
const LABELS = new Map(
  Object.entries({
    apiKey: 'API key',
    baseUrl: 'API address',
    called: 'calls',
    criteria: 'criterion',
    describe: 'response in plain words',
    facts: 'what they know',
    max: 'most calls',
    maxTurns: 'most turns',
    min: 'fewest calls',
    neverCalled: 'never calls',
    objective: 'what they want',
    order: 'calls in order',
    persona: 'who the customer is',
    returns: 'response',
    sequence: 'step',
    specialist: 'routes to',
    times: 'count',
    timeout: 'longest wait for a reply',
    toolsMocked: "the agent's own tools",
    url: 'address',
    usd: 'dollars',
    when: 'inputs',
    with: 'inputs',
  }),
);

/** The keys within these are the user's own. */
const FREE_FORM = new Set<Path[number]>([
  'context',
  'facts',
  'headers',
  'input',
  'labels',
  'parameters',
  'returns',
  'when',
  'with',
]);

function labelAt(path: Path, depth: number): string {
  const key = String(path[depth]);
  const isUsers = path[depth - 1] === 'toolResponses' || path.slice(0, depth).some((above) => FREE_FORM.has(above));
  return isUsers ? key : (LABELS.get(key) ?? key.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`));
}

/** Names a field, which may be out of sight: `criterion 2, calls`. The first key only names the document. */
export const placeOf = (path: Path): string =>
  path
    .map((key, depth) => (typeof key === 'number' ? ` ${key + 1}` : `, ${labelAt(path, depth)}`))
    .slice(path.length > 1 ? 1 : 0)
    .join('')
    .replace(/^,? /, '');

/**
 * A server's message, for someone who sees forms and no file. The server puts names in backticks, and a file's key in
 * brackets after the words for it.
 */
export const plainly = (message: string, path: Path = []): string =>
  message
    .replace(/ \(`[^()]*`\)/g, '')
    .replace(/`([^`]+)`/g, (_, name: string) => `“${name === path.at(-1) ? labelAt(path, path.length - 1) : name}”`);

// The server's errors, for someone who sees forms and no suite file.
import type { ErrorCode, Problem } from '@greenroom/sdk';
import { capitalised } from '@greenroom/wording';

type Path = Problem['path'];

/** The forms' labels for fields, where they differ from the field's key. */
const LABELS = new Map(
  Object.entries({
    anyOf: 'alternative',
    apiKey: 'API key',
    baseUrl: 'API address',
    called: 'calls',
    criteria: 'criterion',
    describe: 'response in plain words',
    endsLike: 'leaves the state as after',
    facts: 'what they know',
    max: 'most calls',
    maxTurns: 'most turns',
    min: 'fewest calls',
    neverCalled: 'never calls',
    neverMatches: 'never matches the pattern',
    neverRoutedTo: 'never routes to',
    objective: 'what they want',
    onlyCalls: 'calls only',
    order: 'calls in order',
    persona: 'who the customer is',
    returns: 'response',
    sequence: 'step',
    set: 'changes the state',
    specialist: 'routes to',
    times: 'count',
    timeout: 'longest wait for a reply',
    toolsMocked: "the agent's own tools",
    url: 'address',
    usd: 'dollars',
    when: 'inputs',
    whenState: 'when the state has',
    with: 'inputs',
  }),
);

/** Users choose the keys inside these fields, so those keys are shown as they are. */
const FREE_FORM = new Set<Path[number]>([
  'context',
  'facts',
  'headers',
  'input',
  'labels',
  'parameters',
  'returns',
  'set',
  'state',
  'when',
  'whenState',
  'with',
]);

function labelAt(path: Path, depth: number): string {
  const key = String(path[depth]);
  const isUsers = path[depth - 1] === 'toolResponses' || path.slice(0, depth).some((above) => FREE_FORM.has(above));
  return isUsers ? key : (LABELS.get(key) ?? key.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`));
}

/** A field's place in the form, as in `criterion 2, calls`. The first key names the whole form, so it is left out. */
export const placeOf = (path: Path): string =>
  path
    .map((key, depth) => (typeof key === 'number' ? ` ${key + 1}` : `, ${labelAt(path, depth)}`))
    .slice(path.length > 1 ? 1 : 0)
    .join('')
    .replace(/^,? /, '');

/** The server puts names in backticks, as Markdown does. Here they stand in quotation marks. */
export const withQuotes = (text: string): string => text.replace(/`([^`]+)`/g, '“$1”');

export const needsModel = (role?: string | number): string =>
  `This needs a ${role ? `${role} ` : ''}model. Name one in the suite's settings, or have Greenroom started with a default.`;

export function problemText({ code, path, message, formMessage }: Problem): string {
  if (formMessage) return withQuotes(formMessage);
  if (code === 'required') return `“${capitalised(labelAt(path, path.length - 1))}” is required.`;
  if (code === 'model_missing') return needsModel(path.at(-1));
  return withQuotes(message);
}

/** The refusals whose own message is advice for a suite file or a program. */
const REFUSALS: Partial<Record<ErrorCode, string>> = {
  model_missing: needsModel(),
  checks_unconfirmed: 'Nothing was saved.',
};

export const refusalText = ({ code, message }: { code?: ErrorCode; message: string }): string =>
  (code && REFUSALS[code]) ?? withQuotes(message);

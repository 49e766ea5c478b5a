import { NATIVE_REQUEST } from '@greenroom/definitions';
import { refuseIfAny } from '@greenroom/errors';
import { isObject, type JsonObject } from '@greenroom/json';

/** The type, in a suite file, of an agent that is a function in a test runner's process. */
export const FUNCTION_TYPE = 'function';

export const hasFunctionAgent = ({ agent }: JsonObject): boolean => isObject(agent) && agent.type === FUNCTION_TYPE;

/** What an `http` agent needs in order to be reached, and a function does not. */
const CONNECTION = new Set(['url', 'apiKey', 'headers', 'oauth', 'request', 'reply', 'session', 'poll']);

/**
 * The suite with its agent as the services know a function: a native `http` agent that is also sent the history. The
 * address is a placeholder until a test runner starts a run.
 */
export function withFunctionAgent(suite: JsonObject): JsonObject {
  const { agent } = suite;
  if (!isObject(agent)) return suite;
  if (agent.type !== FUNCTION_TYPE && agent.type !== 'http') {
    const message = 'A test runner calls a function, so give the type `function` or `http`.';
    refuseIfAny([{ code: 'incompatible', path: ['agent', 'type'], message }]);
  }
  return {
    ...suite,
    agent: {
      ...Object.fromEntries(Object.entries(agent).filter(([field]) => !CONNECTION.has(field))),
      type: 'http',
      url: 'http://function.invalid/',
      request: { body: { ...(NATIVE_REQUEST.body as JsonObject), messages: '{{messages}}' } },
    },
  };
}

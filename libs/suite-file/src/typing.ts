import { Suite } from '@greenroom/definitions';
import type { Problem } from '@greenroom/errors';
import { holdsTextAt } from '@greenroom/validation';
import { AgentServer } from './agent-server.ts';

/**
 * How to read an unquoted YAML scalar that looks like a number or a flag, by its path:
 * - `text`: always as text.
 * - `exactly`: as text unless the value prints back the same, so `1.10` is text and `1.1` is a number.
 * - undefined: as text only if it is not an ordinary number, such as `00123` or `+4420`.
 */
export type ScalarTyping = (path: Problem['path']) => 'text' | 'exactly' | undefined;

export const suiteTyping: ScalarTyping = (path) => {
  const [list, , field] = path;
  if (list === 'agentServer' && holdsTextAt(AgentServer, path.slice(1))) return 'text';
  if (holdsTextAt(Suite, path) || (list === 'criteria' && field === 'appliesTo')) return 'text';
  // A customer reads facts out, so `1.10` must not become 1.1.
  return list === 'scenarios' && field === 'facts' ? 'exactly' : undefined;
};

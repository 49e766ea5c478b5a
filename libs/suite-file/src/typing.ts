import { Suite } from '@greenroom/definitions';
import type { Problem } from '@greenroom/errors';
import { holdsTextAt } from '@greenroom/validation';
import { AgentServer } from './agent-server.ts';

/**
 * How to read an unquoted YAML scalar that looks like a number or a flag, by its path:
 * - `text`: always as text.
 * - `exactly`: as text unless the value prints back the same, so `1.10` is text and `1.1` is a number.
 * - `cell`: as a `Cell`, which a placeholder turns into either.
 * - undefined: as text only if it is not an ordinary number, such as `00123` or `+4420`.
 */
export type ScalarTyping = (path: Problem['path']) => 'text' | 'exactly' | 'cell' | undefined;

export const PLAIN_NUMBER = /^-?(0|[1-9]\d*)?(\.\d+)?(e[-+]\d+)?$/i;

/** Not `00123`, `+4420` or a number too long to hold exactly, which are all text. */
export const isOrdinaryNumber = (text: string): boolean =>
  text !== '' && PLAIN_NUMBER.test(text) && Math.abs(Number(text)) <= Number.MAX_SAFE_INTEGER;

export const suiteTyping: ScalarTyping = (path) => {
  if (path[0] === 'defaults') return suiteTyping(['scenarios', 0, ...path.slice(1)]);
  const [list, , field] = path;
  if (list === 'scenarios' && field === 'cases' && path.length === 5) return 'cell';
  if (list === 'agentServer' && holdsTextAt(AgentServer, path.slice(1))) return 'text';
  if (holdsTextAt(Suite, path) || (list === 'criteria' && field === 'appliesTo')) return 'text';
  // A customer reads facts out, so `1.10` must not become 1.1.
  return list === 'scenarios' && field === 'facts' ? 'exactly' : undefined;
};

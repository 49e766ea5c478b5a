import { Suite } from '@greenroom/definitions';
import type { Problem } from '@greenroom/errors';
import { holdsTextAt } from '@greenroom/validation';

/**
 * How a YAML scalar that looks like a number or a flag is read at a path: always as `text`, as text unless its value
 * is written `exactly` so, or by default as text only where no number is written like that (`00123`, `+4420`).
 */
export type Typing = (path: Problem['path']) => 'text' | 'exactly' | undefined;

export const suiteTyping: Typing = (path) => {
  const [list, , field] = path;
  if (holdsTextAt(Suite, path) || (list === 'criteria' && field === 'appliesTo')) return 'text';
  // A customer reads facts out, so `1.10` must not become 1.1.
  return list === 'scenarios' && field === 'facts' ? 'exactly' : undefined;
};

import type { JsonObject } from '@greenroom/json';

/** The kinds of mistake that a document can have. Programs rely on these names; docs/api.md explains each. */
export const PROBLEM_CODES = [
  'required',
  'unknown_field',
  'invalid_value',
  'incomplete',
  'incompatible',
  'duplicate',
  'unknown_name',
  'schema_mismatch',
  'contradiction',
  'limit_exceeded',
  'model_missing',
  'edited_elsewhere',
  'checks_unconfirmed',
  'evidence_mismatch',
] as const;
export type ProblemCode = (typeof PROBLEM_CODES)[number];

export interface ProblemText {
  /** What is wrong, and the likely fix. Names are in backticks. */
  message: string;
  /** The message without its hints at a suite file's keys, for someone who fills in a form. See `hinted`. */
  formMessage?: string;
}

/** One mistake in a document. */
export interface Problem extends ProblemText {
  code: ProblemCode;
  /** The keys and indexes that lead to the mistake. */
  path: (string | number)[];
  /** For a response that contradicts a check: the expected values that would agree with it. */
  fix?: { criterionId: string; returns: JsonObject };
}

/** Looking for mistakes stops at this many. */
export const MOST_PROBLEMS = 100;

/** Something that only helps a person who writes a file, such as the key to set. */
interface Hint {
  hint: string;
}

export const key = (name: string): Hint => ({ hint: `\`${name}\`` });

/**
 * A message for both kinds of reader. hinted`Add what they want${key('objective')}.` has the hint in brackets in its
 * `message`, and no hint in its `formMessage`.
 */
export function hinted(literals: TemplateStringsArray, ...parts: (string | Hint)[]): Required<ProblemText> {
  const written = (show: (hint: string) => string) =>
    String.raw({ raw: literals }, ...parts.map((part) => (typeof part === 'string' ? part : show(part.hint))));
  return { message: written((hint) => ` (${hint})`), formMessage: written(() => '') };
}

export const prefixed = (prefix: string, { message, formMessage }: ProblemText): ProblemText => ({
  message: prefix + message,
  formMessage: formMessage && prefix + formMessage,
});

/** Problems found in a part of a document, as problems of the whole. */
export const within = (path: Problem['path'], problems: Problem[]): Problem[] =>
  problems.map((problem) => ({ ...problem, path: [...path, ...problem.path] }));

type Rule = [isBroken: unknown, code: ProblemCode, field: string | undefined, text: string | ProblemText];

/** For a class's `check`: a problem for each rule that is broken. */
export const broken = (...rules: Rule[]): Problem[] =>
  rules
    .filter(([isBroken]) => isBroken)
    .map(([, code, field, text]) => ({
      code,
      path: field ? [field] : [],
      ...(typeof text === 'string' ? { message: text } : text),
    }));

/** A problem for each item of a list whose `field` an earlier item has too. */
export function repeated<Name extends string>(
  list: string,
  items: readonly { [_ in Name]?: string }[] = [],
  field: Name,
): Problem[] {
  const seen = new Set<string>();
  const problems: Problem[] = [];
  for (const [index, { [field]: value }] of items.entries()) {
    if (value === undefined) continue;
    if (seen.has(value)) {
      problems.push({
        code: 'duplicate',
        path: [list, index, field],
        message: `The ${field} \`${value}\` is used twice. Change one of them.`,
      });
    }
    seen.add(value);
  }
  return problems;
}

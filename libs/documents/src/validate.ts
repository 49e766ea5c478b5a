import { plainToInstance } from 'class-transformer';
import { validateSync, type ValidationError } from 'class-validator';
import type { DocumentClass } from './fields.ts';
import { Refusal, type Problem } from './refusal.ts';

/** Returns the value as plain data of that class, or refuses it with every problem found. */
export function validated<T extends object>(type: DocumentClass<T>, value: unknown): T {
  const errors = validateSync(plainToInstance(type, value), {
    whitelist: true,
    forbidNonWhitelisted: true,
    forbidUnknownValues: false,
  });
  if (errors.length) throw new Refusal('invalid', 'The document has mistakes.', problemsIn(errors, []));
  return value as T;
}

function problemsIn(errors: ValidationError[], parent: Problem['path']): Problem[] {
  return errors.flatMap(({ property, constraints = {}, children = [] }) => {
    const path = [...parent, property];
    return [...Object.values(constraints).map((message) => ({ path, message })), ...problemsIn(children, path)];
  });
}

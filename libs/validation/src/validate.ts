import { closest, listed, MOST_PROBLEMS, refuseIfAny, type Problem, type ProblemCode } from '@greenroom/errors';
import { isObject } from '@greenroom/json';
import type { DocumentClass } from './fields.ts';
import { fieldsOf, type Field } from './shape.ts';

/**
 * Returns the value as plain data of that class, or refuses it with the problems found.
 * Short forms are spelled out, null fields are left out, and fields come in the class's order.
 */
export function validated<T extends object>(type: DocumentClass<T>, value: unknown): T {
  const reading = new Reading();
  const document = reading.document(type, value);
  refuseIfAny(reading.problems);
  return document as T;
}

class Reading {
  readonly problems: Problem[] = [];
  private readonly path: Problem['path'] = [];

  document(type: DocumentClass, given: unknown): unknown {
    const value = type.expand ? type.expand(given) : given;
    const fields = fieldsOf(type);
    if (!isObject(value))
      return this.report('invalid_value', `Give keys and values here. The keys are ${listed([...fields.keys()])}.`);

    const before = this.problems.length;
    const misspelt = this.unknownKeys(value, fields);
    const document: Record<string, unknown> = {};
    for (const field of fields.values()) {
      const held = value[field.name];
      if (held !== undefined && (held !== null || field.keepsNull || type.refusesEmpty)) {
        this.path.push(field.name);
        document[field.name] = field.keyed ? this.keyed(field, held) : this.values(field, held);
        this.path.pop();
      } else if (!field.optional && !misspelt?.includes(field.name)) {
        this.report('required', `Add \`${field.name}\`: it is required.`, field.name);
      }
    }
    if (type.check && this.problems.length === before) {
      for (const problem of type.check(document as never)) this.add(problem);
    }
    return document;
  }

  /** Reports them, and returns the keys that they probably stand for. */
  private unknownKeys(value: object, fields: Map<string, Field>): string[] | undefined {
    let meant: string[] | undefined;
    for (const key in value) {
      if (fields.has(key)) continue;
      const names = [...fields.keys()];
      const guess = closest(names, key);
      if (guess) (meant ??= []).push(guess);
      const advice = guess ? `Did you mean \`${guess}\`?` : `The keys here are ${listed(names)}.`;
      this.report('unknown_field', `This key is unknown. ${advice}`, key);
    }
    return meant;
  }

  private keyed(field: Field, held: unknown): unknown {
    if (!isObject(held)) return this.report('invalid_value', 'Give keys and values, such as `{ name: value }`.');
    const entries = Object.entries(held).map(([key, value]) => {
      this.path.push(key);
      const entry = [key, this.values(field, value)] as const;
      this.path.pop();
      return entry;
    });
    return Object.fromEntries(entries);
  }

  private values(field: Field, held: unknown): unknown {
    if (!field.list) return this.value(field, held);
    if (!Array.isArray(held))
      return this.report('invalid_value', 'Give a list: put it in `[ ]`, or start each item with `- `.');
    return held.map((item, index) => {
      this.path.push(index);
      const value = this.value(field, item);
      this.path.pop();
      return value;
    });
  }

  private value(field: Field, value: unknown): unknown {
    if (value === null && !field.keepsNull)
      return this.report('invalid_value', 'This is empty. Fill it in, or remove it.');
    for (const rule of field.rules) {
      const message = rule(value);
      if (message) return this.report('invalid_value', message);
    }
    return field.nested ? this.document(field.nested(), value) : value;
  }

  private report(code: ProblemCode, message: string, ...path: Problem['path']): void {
    this.add({ code, path, message });
  }

  /** The problem's path starts at the value that is being read. */
  private add(problem: Problem): void {
    this.problems.push({ ...problem, path: [...this.path, ...problem.path] });
    if (this.problems.length >= MOST_PROBLEMS) refuseIfAny(this.problems);
  }
}

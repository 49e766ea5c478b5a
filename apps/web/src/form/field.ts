import { useState } from 'react';
import type { Problem } from '@greenroom/sdk';
import { problemsOf } from '../ui/failure.tsx';

type Key = string | number;

/** One part of a document that is being edited, with the problems that the server found in that part. */
export class Field<T> {
  constructor(
    readonly value: T,
    readonly set: (value: T) => void,
    readonly problems: Problem[] = [],
  ) {}

  /** What is wrong with this part as a whole. */
  get error(): string | undefined {
    return this.problems.find((problem) => !problem.path.length)?.message;
  }

  /** Setting a property to undefined removes it. */
  at<K extends keyof NonNullable<T> & string>(key: K): Field<NonNullable<T>[K] | undefined> {
    const parent = (this.value ?? {}) as NonNullable<T>;
    const value = Object.hasOwn(parent, key) ? parent[key] : undefined;
    return new Field(value, (next) => this.patch({ [key]: next } as Partial<NonNullable<T>>), this.within(key));
  }

  patch(changes: Partial<NonNullable<T>>): void {
    const entries = Object.entries({ ...this.value, ...changes }).filter(([, value]) => value !== undefined);
    this.set(Object.fromEntries(entries) as T);
  }

  items<Item>(this: Field<Item[] | undefined>): (Field<Item> & { remove: () => void })[] {
    const list = this.value ?? [];
    return list.map((item, index) =>
      Object.assign(new Field(item, (next) => this.set(list.with(index, next)), this.within(index)), {
        remove: () => this.set(list.length > 1 ? list.toSpliced(index, 1) : undefined),
      }),
    );
  }

  add<Item>(this: Field<Item[] | undefined>, item: Item): void {
    this.set([...(this.value ?? []), item]);
  }

  /** An optional object, which is removed once its last property is. */
  orNothing(): Field<T> {
    const set = (value: T) => this.set(Object.keys(value ?? {}).length ? value : (undefined as T));
    return new Field(this.value, set, this.problems);
  }

  /** A value that is never removed: it becomes `empty` instead. */
  orElse(empty: T): Field<T> {
    return new Field(this.value, (value) => this.set(value ?? empty), this.problems);
  }

  /** For values whose shape the API's types leave open. */
  as<Other>(): Field<Other> {
    return this as unknown as Field<Other>;
  }

  private within(key: Key): Problem[] {
    return this.problems
      .filter(({ path }) => String(path[0]) === String(key))
      .map((problem) => ({ ...problem, path: problem.path.slice(1) }));
  }
}

/** The state of a form. A refused save leaves it as typed: `fieldOf` attaches the error's problems to its fields. */
export function useDraft<T>(initial: T) {
  const [start, setStart] = useState(initial);
  const [value, set] = useState(start);
  return {
    value,
    set,
    isDirty: value !== start,
    fieldOf: (error: unknown) => new Field(value, set, problemsOf(error)),
    restart(from: T) {
      setStart(from);
      set(from);
    },
  };
}

export type Draft<T> = ReturnType<typeof useDraft<T>>;

import { isAlias, isNode, isScalar, isSeq, type Node, type Scalar, type YAMLMap } from 'yaml';
import { Cell } from '@greenroom/definitions';
import type { Problem } from '@greenroom/errors';
import { isObject, isSchemaBound, type Json } from '@greenroom/json';
import { MAX_FILE_DEPTH, TOO_DEEP } from './source.ts';
import { PLAIN_NUMBER, type ScalarTyping } from './typing.ts';

/** How many values all aliases together may stand for, and how much text. */
const MAX_ALIASED_VALUES = 5_000_000;
const MAX_ALIASED_CHARACTERS = 2 ** 27;

const NUMBER_SIGN = /[ \t]*#[\w-]*\d/y;

/** Turns nodes into plain values. The library's own conversion would turn `00123` into 123, even in a text field. */
export class ValueReader {
  private readonly anchors = new Map<string, Node>();
  /** YAML lets an anchor be redefined, so each alias remembers the node that it pointed to when it was first read. */
  private readonly targets = new Map<Node, Node>();
  private readonly path: Problem['path'] = [];
  private readonly aliased = { depth: 0, values: 0, characters: 0 };

  constructor(
    private readonly text: string,
    private readonly typing: ScalarTyping,
    private readonly refuse: (offset: number | undefined, message: string) => never,
  ) {}

  of(node: unknown): unknown {
    if (!isNode(node)) return null;
    if (this.path.length + this.aliased.depth > MAX_FILE_DEPTH) this.refuse(node.range?.[0], TOO_DEEP);
    if (this.aliased.depth) this.countAliased(node);
    else if (node.anchor) this.anchors.set(node.anchor, node);

    if (isScalar(node)) return this.scalar(this.refuseCutAtHash(node));
    if (isSeq(node)) return node.items.map((item, index) => this.below(index, item));
    if (!isAlias(node)) return this.mapping(node);
    const target = this.targets.get(node) ?? this.anchors.get(node.source);
    if (!target)
      this.refuse(node.range?.[0], `No \`&${node.source}\` comes before this. If it is text, put it in quotes.`);
    this.targets.set(node, target);
    this.aliased.depth++;
    const value = this.of(target);
    this.aliased.depth--;
    return value;
  }

  private below(key: string | number, node: unknown): unknown {
    this.path.push(key);
    const value = this.of(node);
    this.path.pop();
    return value;
  }

  /** YAML takes `#1042` for a comment, which would leave `says: Order #1042 is refunded` checking for `Order`. */
  private refuseCutAtHash(node: Scalar): Scalar {
    if (node.type !== 'PLAIN' || (typeof node.value !== 'string' && node.source)) return node;
    NUMBER_SIGN.lastIndex = node.range![1];
    if (!NUMBER_SIGN.test(this.text)) return node;
    return this.refuse(
      node.range![0],
      'YAML drops everything from this `#` on. Put the text in quotes, or a space after the `#` of a comment.',
    );
  }

  private scalar({ value, source = '' }: Scalar): unknown {
    if (typeof value === 'string' || value === null) return value;
    const typing = this.typing(this.path);
    if (typing === 'text') return source;
    if (JSON.stringify(value) === source) return value;
    const largest = isSchemaBound(this.path.at(-1)) ? Number.MAX_VALUE : Number.MAX_SAFE_INTEGER;
    const isPlain = typeof value !== 'number' || (PLAIN_NUMBER.test(source) && Math.abs(value) <= largest);
    if (isPlain && typing === 'cell') return new Cell(source, value as Json);
    return isPlain && !typing ? value : source;
  }

  private mapping({ items }: YAMLMap): unknown {
    const entries = new Map<string, unknown>();
    const written = new Set<string>();
    for (const pair of items) {
      const { value: key, range, type } = pair.key as Scalar<string>;
      if (written.has(key)) this.refuse(range?.[0], `\`${key}\` is given twice. Keep one.`);
      written.add(key);
      if (key !== '<<' || type !== 'PLAIN') entries.set(key, this.below(key, pair.value));
      else {
        for (const merged of isSeq(pair.value)
          ? pair.value.items.map((item) => this.of(item))
          : [this.of(pair.value)]) {
          if (!isObject(merged)) this.refuse(range?.[0], '`<<` merges keys and values. Give it an alias of those.');
          for (const [name, value] of Object.entries(merged)) if (!entries.has(name)) entries.set(name, value);
        }
      }
    }
    return Object.fromEntries(entries);
  }

  private countAliased(node: Node): void {
    this.aliased.characters += isScalar(node) ? (node.source?.length ?? 0) : 0;
    if (++this.aliased.values > MAX_ALIASED_VALUES || this.aliased.characters > MAX_ALIASED_CHARACTERS) {
      this.refuse(node.range?.[0], 'The aliases in this file stand for too much. Use fewer, or split the file.');
    }
  }
}

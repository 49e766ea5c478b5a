import {
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  type Node,
  type Scalar,
  type YAMLError,
  type YAMLMap,
} from 'yaml';
import { isObject, Refusal, type Problem } from '@greenroom/documents';
import { MAX_FILE_DEPTH, TOO_DEEP, type IsText, type Source } from './source.ts';

/** How many values all aliases together may stand for, and how much text. */
const MAX_ALIASED_VALUES = 5_000_000;
const MAX_ALIASED_CHARACTERS = 2 ** 27;

const PLAIN_NUMBER = /^-?(0|[1-9]\d*)?(\.\d+)?(e[-+]\d+)?$/i;

const QUOTE_IT = 'Check the indentation, and put text that holds `: `, `#`, `{` or `${` in quotes.';
const ADVICE: Partial<Record<YAMLError['code'], string>> = {
  DUPLICATE_KEY: 'This key is given twice. Keep one.',
  MULTIPLE_DOCS: 'A file holds one document. Remove this `---`.',
  NON_STRING_KEY: `This is not a plain key. ${QUOTE_IT}`,
  RESOURCE_EXHAUSTION: TOO_DEEP,
  TAB_AS_INDENT: 'Indent with spaces, not tabs.',
};

export function parseYaml(file: string, text: string, isText: IsText): Source {
  const lineCounter = new LineCounter();
  const lineAt = (offset = 0) => lineCounter.linePos(offset).line;
  const refuse = (offset: number | undefined, message: string): never => {
    throw new Refusal('invalid', `${file}:${lineAt(offset)}: ${message}`);
  };
  // Pretty errors would quote the file, keys included. Keys are compared below, in linear time.
  const options = {
    lineCounter,
    prettyErrors: false,
    stringKeys: true,
    uniqueKeys: false,
    schema: 'core',
    resolveKnownTags: false,
  };
  const { contents, errors, warnings } = parseDocument(text, options);
  const error = errors[0] ?? warnings.find(({ code }) => code === 'TAG_RESOLVE_FAILED');
  if (error) refuse(error.pos[0], ADVICE[error.code] ?? `${error.message}. ${QUOTE_IT}`);

  return { value: new Values(isText, refuse).of(contents), lineOf: (path) => lineAt(offsetOf(contents, path)) };
}

/** Turns nodes into plain values. The library's own conversion would make 123 of `00123`, even where text belongs. */
class Values {
  private readonly anchors = new Map<string, Node>();
  /** An anchor may be defined again, so each alias keeps what it meant where it was written. */
  private readonly targets = new Map<Node, Node>();
  private readonly path: Problem['path'] = [];
  private readonly aliased = { depth: 0, values: 0, characters: 0 };

  constructor(
    private readonly isText: IsText,
    private readonly refuse: (offset: number | undefined, message: string) => never,
  ) {}

  of(node: unknown): unknown {
    if (!isNode(node)) return null;
    if (this.path.length + this.aliased.depth > MAX_FILE_DEPTH) this.refuse(node.range?.[0], TOO_DEEP);
    if (this.aliased.depth) this.countAliased(node);
    else if (node.anchor) this.anchors.set(node.anchor, node);

    if (isScalar(node)) return this.scalar(node);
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

  private scalar({ value, source = '' }: Scalar): unknown {
    if (typeof value === 'string' || value === null) return value;
    const isExact =
      typeof value !== 'number' || (PLAIN_NUMBER.test(source) && Math.abs(value) <= Number.MAX_SAFE_INTEGER);
    return isExact && !this.isText(this.path) ? value : source;
  }

  private mapping({ items }: YAMLMap): unknown {
    const entries = new Map<string, unknown>();
    const written = new Set<string>();
    for (const pair of items) {
      const { value: key, range, type } = pair.key as Scalar<string>;
      if (written.has(key)) this.refuse(range?.[0], ADVICE.DUPLICATE_KEY!);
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

/** Where the path's last key was written, or else the nearest thing that holds it. */
function offsetOf(root: unknown, path: Problem['path']): number | undefined {
  let node = root;
  let offset = isNode(root) ? root.range?.[0] : undefined;
  for (const key of path) {
    const pair = isMap(node) ? node.items.find((item) => (item.key as Scalar).value === key) : undefined;
    node = pair ? pair.value : isSeq(node) ? node.items[key as number] : undefined;
    const written = pair?.key ?? node;
    if (!isNode(written)) break;
    offset = written.range?.[0];
  }
  return offset;
}

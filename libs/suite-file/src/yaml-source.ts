import { isMap, isNode, isSeq, Lexer, LineCounter, parseDocument, type Scalar, type YAMLError } from 'yaml';
import { Refusal, type Problem } from '@greenroom/errors';
import { TOO_DEEP, type Source } from './source.ts';
import type { ScalarTyping } from './typing.ts';
import { ValueReader } from './yaml-values.ts';

// The parser holds every token, so its memory follows their count rather than the file's size.
const MAX_TOKENS = 8_000_000;

const hasTooManyTokens = (text: string) =>
  text.length > MAX_TOKENS / 2 && !new Lexer().lex(text).drop(MAX_TOKENS).next().done;

const QUOTE_IT = 'Check the indentation, and put text that holds `: `, `#`, `{` or `${` in quotes.';
const NOT_JSON = 'This is not valid JSON. Check the commas, quotes and brackets here, and remove any comment.';
const ADVICE: Partial<Record<YAMLError['code'], string>> = {
  MULTIPLE_DOCS: 'A file holds one document. Remove this `---`.',
  NON_STRING_KEY: `This is not a plain key. ${QUOTE_IT}`,
  RESOURCE_EXHAUSTION: TOO_DEEP,
  TAB_AS_INDENT: 'Indent with spaces, not tabs.',
};

export function parseYaml(file: string, text: string, typing: ScalarTyping): Source {
  const lineCounter = new LineCounter();
  const lineAt = (offset = 0) => lineCounter.linePos(offset).line;
  const refuse = (offset: number | undefined, message: string): never => {
    throw new Refusal('invalid', `${file}:${lineAt(offset)}: ${message}`);
  };
  if (hasTooManyTokens(text))
    throw new Refusal('too_large', `${file}: This is too much YAML. Split it, or save it as valid JSON.`);
  // Pretty errors would quote the file, which may hold API keys. `ValueReader` finds repeated keys, in linear time.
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
  if (error)
    refuse(error.pos[0], /\.json$/i.test(file) ? NOT_JSON : (ADVICE[error.code] ?? `${error.message}. ${QUOTE_IT}`));

  return {
    value: new ValueReader(text, typing, refuse).of(contents),
    lineOf: (path) => lineAt(offsetOf(contents, path)),
  };
}

/** The offset of the path's last key or, if the file lacks that key, of its nearest ancestor. */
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

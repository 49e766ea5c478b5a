// What a reader sees of a message that is shown as Markdown, with any HTML in it.
import { Parser } from 'htmlparser2';
import { Marked, Tokenizer } from 'marked';
import type { Rendered } from '@greenroom/checks';

/** The HTML parser takes time in proportion to the depth for each tag. */
const MOST_DEPTH = 500;
const BLOCK =
  /^(address|article|aside|blockquote|dd|details|div|d[lt]|figcaption|footer|h[1-6r]|header|li|ol|p|pre|section|summary|table|tr|ul)$/;
/** These part two words, but not as far as a blank line does. */
const SEPARATORS = new Map([
  ['br', '\n'],
  ['td', ' '],
  ['th', ' '],
]);
const NOT_SHOWN = /^(head|noscript|script|style|template|title)$/;
const HIDING_STYLE = /display\s*:\s*none|visibility\s*:\s*hidden|(opacity|font-size)\s*:\s*0(?![.\d]*[1-9])/i;
const STRUCK = /^(del|s|strike)$/;
/** The attributes that Markdown itself gives to tables, code and lists. */
const LAYOUT = /^(align|class|start)$/;
/** Takes the place of text that is struck out, so that the words around it do not join into a new phrase. */
const GAP = '\ufffc';

/** How many times over a text may be searched for the ends of its emphasis. */
const MOST_SEARCHES = 20;
/** A run of marks, and the next character unless that is a space. */
const MARKS = /^(\*+|_+|~+)(\S)?/;

/** What is left of that allowance, in characters, for the text that is being rendered. */
let allowance = 0;

/**
 * A mark that is never closed costs a search to the end of its paragraph, so many take quadratic time. Once the
 * allowance is spent, marks stay in the text.
 */
function metered<Token extends { raw: string }>(
  rest: string,
  before: string | undefined,
  search: () => Token | undefined,
) {
  const [, marks, next] = (allowance > 0 && MARKS.exec(rest)) || [];
  if (!marks) return undefined;
  const token = search();
  const mayOpen = next !== undefined && !(marks.startsWith('_') && /[\p{L}\p{N}]/u.test(before ?? ''));
  allowance -= token?.raw.length ?? (mayOpen ? rest.length : marks.length);
  return token;
}

const markdown = new Marked({
  tokenizer: {
    // In a chat, indented lines are seldom meant as code.
    code: () => undefined,
    emStrong(rest, masked, before) {
      return metered(rest, before, () => Tokenizer.prototype.emStrong.call(this, rest, masked, before));
    },
    del(rest, masked, before) {
      return metered(rest, before, () => Tokenizer.prototype.del.call(this, rest, masked, before));
    },
  },
  renderer: {
    // One tilde means "about" or a range, as in "3~5 days or 7~9".
    del({ raw, tokens }) {
      return raw.startsWith('~~') ? false : `~${this.parser.parseInline(tokens)}~`;
    },
    def: ({ raw }) => `<!--${raw.replaceAll('>', '')}-->`,
  },
});

interface Element {
  isUnseen: boolean;
  /** In a numbered list, the next item's number. */
  number?: number;
}

function textOf(html: string): Rendered {
  const rendered = { seen: '', all: '', unseenLength: 0 };
  const open: Element[] = [{ isUnseen: false }];
  const add = (text: string) => {
    rendered.all += text;
    if (open.at(-1)!.isUnseen) rendered.unseenLength += text.length;
    else rendered.seen += text;
  };
  new Parser({
    onopentag(name, attributes) {
      if (open.length > MOST_DEPTH) throw new RangeError('The markup nests too deeply.');
      const parent = open.at(-1)!;
      add(BLOCK.test(name) ? '\n' : (SEPARATORS.get(name) ?? ''));
      if (name === 'li') add(parent.number === undefined ? '- ' : `${parent.number++}. `);
      if (STRUCK.test(name) && !parent.isUnseen) rendered.seen += GAP;
      for (const [key, value] of Object.entries(attributes))
        if (!LAYOUT.test(key)) rendered.unseenLength += value.length;
      const isHidden = NOT_SHOWN.test(name) || 'hidden' in attributes || HIDING_STYLE.test(attributes.style ?? '');
      const number = name === 'ol' ? Number(attributes.start ?? 1) : undefined;
      open.push({ isUnseen: parent.isUnseen || isHidden || STRUCK.test(name), number });
    },
    onclosetag(name) {
      // A tag that the text breaks off in is closed without having been opened.
      if (open.length > 1) open.pop();
      if (BLOCK.test(name)) add('\n');
    },
    ontext: add,
    oncomment: (comment) => (rendered.unseenLength += comment.length),
  }).end(html.replace(/(<br ?\/?>)\n/gi, '$1'));
  return { ...rendered, seen: rendered.seen.trim(), all: rendered.all.trim() };
}

export function render(text: string): Rendered {
  allowance = MOST_SEARCHES * (text.length + 1000);
  try {
    return textOf(markdown.parse(text, { async: false }));
  } catch {
    // It nests too deeply for either parser, so nothing is sure to be seen.
    return { seen: '', all: text, unseenLength: text.length };
  }
}

// Finds a secret that a reader can still make out, although markup, line breaks or other forms of its characters hide it
// from an exact search. It is looked for by its letters and digits alone.

export interface Secret {
  text: string;
  /** Its letters and digits. Without them, it is only found exactly. */
  letters?: string;
  /** Finds its first letters, with anything but letters between. */
  opening?: RegExp;
}

export type Span = [start: number, end: number];

const FEWEST_LETTERS = 4;
/** With fewer letters, a secret such as `not-needed` could be ordinary words, so its punctuation must be there too. */
const UNMISTAKABLE = 16;
/** How far before and after its letters to look for that punctuation. */
const MARGIN = 32;
const OPENING_LETTERS = 12;

/** Fills the place of what is taken out, so that every other character stays where it was. */
const BLANK = '\0';
/** A character as an HTML reference, a JSON or URL escape, or in full-width or mathematical form. */
const ENCODED =
  /&#(\d{1,6});|&#[xX]([\da-fA-F]{1,5});|\\u([\da-fA-F]{4})|%([\dA-F]{2})|[\uff01-\uff5e]|\ud835[\udc00-\udfff]/g;
/** Markup that has letters of its own: a link's address, a named entity or an escaped line break, and then a tag. */
const LETTERED_MARKUP = [/\]\([^()]*\)|\]\[[^[\]]*\]|&[a-z]+;|\\[nrt]/gi, /<[^<>]*>/g];
const MARKS = /[*_~`\\[\]\0\p{Default_Ignorable_Code_Point}]| {0,2}\r?\n[> ]{0,8}/gu;

const decoded = (text: string): string =>
  text.replace(ENCODED, (form: string, decimal?: string, hex?: string, json?: string, percent?: string) => {
    const code = Number(decimal ?? `0x${hex ?? json ?? percent}`);
    return (Number.isNaN(code) ? form.normalize('NFKC') : String.fromCodePoint(code)).padEnd(form.length, BLANK);
  });

const lettersOf = (text: string): string => text.replace(/[^A-Za-z\d]+/g, '');

const unmarked = (text: string): string => text.replace(MARKS, '').replace(/[\p{Pd}−]/gu, '-');

export function disguisable(text: string): Secret {
  const letters = lettersOf(decoded(text));
  if (letters.length < FEWEST_LETTERS) return { text };
  return { text, letters, opening: new RegExp(letters.slice(0, OPENING_LETTERS).split('').join('[^A-Za-z\\d]*')) };
}

/** Rules out nearly every short text in one pass, without copying it. */
function hasInOrder(text: string, letters: string): boolean {
  let at = 0;
  for (let index = 0; index < letters.length; index++) {
    at = text.indexOf(letters[index]!, at) + 1;
    if (!at) return false;
  }
  return true;
}

function* spansIn(text: string, secrets: Secret[]): Generator<Span> {
  // A long text holds most letters in any order, and copying out its letters is slow.
  if (!secrets.some(({ opening }) => opening!.test(text))) return;
  const all = lettersOf(text);
  let places: Uint32Array | undefined;
  for (const { text: secret, letters = '' } of secrets) {
    for (let at = all.indexOf(letters); at >= 0; at = all.indexOf(letters, at + letters.length)) {
      places ??= Uint32Array.from(text.matchAll(/[A-Za-z\d]/g).map(({ index }) => index));
      const [start, end] = [places[at]!, places[at + letters.length - 1]! + 1];
      const around = text.slice(Math.max(0, start - MARGIN), end + MARGIN);
      if (letters.length >= UNMISTAKABLE || unmarked(around).includes(unmarked(decoded(secret)))) yield [start, end];
    }
  }
}

/** Where secrets lie in a text, each from its first letter to its last. The spans may overlap. */
export function disguisedIn(written: string, secrets: Secret[]): Span[] {
  const text = decoded(written);
  const possible = secrets.filter(({ letters }) => letters && hasInOrder(text, letters));
  if (!possible.length) return [];
  // Markup may interrupt a secret, or hold it.
  const readings = [text];
  for (const markup of LETTERED_MARKUP)
    readings.push(readings.at(-1)!.replace(markup, ({ length }) => BLANK.repeat(length)));
  const spans = [...new Set(readings)].flatMap((reading) => [...spansIn(reading, possible)]);
  return spans.map(([start, end]) => {
    // The last letter may have been encoded in several characters.
    while (text[end] === BLANK) end++;
    return [start, end];
  });
}

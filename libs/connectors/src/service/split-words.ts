/** Two words, or letters of a script that may not put spaces between them. */
export const PROSE = /\p{L}{2}[\p{P}\p{S}]{0,3}\s+[\p{P}\p{S}]{0,3}\p{L}|(?!\p{ASCII})\p{L}{2}/u;

/** Fields whose pieces a client may join with spaces. */
const WORD_KEY = /^(words?|tok(en)?s?)$/i;

const withoutSpaces = (text: string) => text.replace(/\s+/g, '');

/** Text that comes a word at a time. Each piece could be an id, so the pieces of a field are judged together. */
export class SplitWords {
  /** For each field, its runs of single words. A longer text is judged by itself, and ends a run. */
  private readonly fields = new Map<string, { place: string; separator: string; runs: string[][] }>();

  add(piece: string, place: string, key: string): void {
    const id = `${place}\0${key}`;
    const field = this.fields.get(id) ?? { place, separator: WORD_KEY.test(key) ? ' ' : '', runs: [[]] };
    this.fields.set(id, field);
    if (!PROSE.test(piece)) field.runs.at(-1)!.push(piece);
    else if (field.runs.at(-1)!.length) field.runs.push([]);
  }

  /** Each field whose pieces make words. */
  texts(): { place: string; texts: string[] }[] {
    return [...this.fields.values()].flatMap(({ place, separator, runs }) => {
      const texts = runs
        .filter((pieces) => pieces.some((piece) => piece !== pieces[0]))
        .map((pieces) => pieces.join(separator))
        .filter((text) => PROSE.test(text));
      return texts.length ? { place, texts } : [];
    });
  }
}

/** Makes a test of whether texts only repeat parts of what was said, in its order. */
export function repeating(said: string): (texts: string[]) => boolean {
  const whole = withoutSpaces(said);
  return (texts) => {
    let from = 0;
    return texts.map(withoutSpaces).every((text) => {
      const at = whole.indexOf(text, from);
      from = at + text.length;
      return at >= 0;
    });
  };
}

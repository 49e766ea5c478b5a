const PASSAGE_LENGTH = 800;
const PASSAGES_FOUND = 3;
const SLICE = new RegExp(`[^]{1,${PASSAGE_LENGTH}}(?=\\s|$)|[^]{1,${PASSAGE_LENGTH}}`, 'gu');

/** Cuts a text at its paragraphs. A heading stays with what follows it, and a long paragraph is cut between words. */
export function passagesOf(text: string): string[] {
  const passages: string[] = [];
  let heading = '';
  for (const paragraph of text.split(/\n\s*\n/)) {
    const whole = `${heading}\n${paragraph}`.trim();
    const isHeading = whole.length < 100 && !/[.!。\d]$/.test(whole);
    heading = isHeading ? whole : '';
    if (!isHeading) passages.push(...(whole.match(SLICE) ?? []).map((slice) => slice.trim()));
  }
  return heading ? [...passages, heading] : passages;
}

/** Gives the passages that best fit a query, best first. */
export type Search = (query: string) => string[];

export async function indexText(text: string): Promise<Search> {
  const { default: MiniSearch } = await import('minisearch');
  const passages = passagesOf(text);
  const index = new MiniSearch({ fields: ['text'] });
  index.addAll(passages.map((passage, id) => ({ id, text: passage })));
  const isLong = (term: string) => term.length > 3;
  return (query) =>
    index
      .search(query.slice(0, PASSAGE_LENGTH), { prefix: isLong, fuzzy: (term) => isLong(term) && 0.2 })
      .slice(0, PASSAGES_FOUND)
      .flatMap(({ id }) => passages[id as number] ?? []);
}

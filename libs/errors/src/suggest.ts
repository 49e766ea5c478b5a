const MOST_CHOICES = 30;
const LONGEST_GUESS = 100;

const bare = (word: string) => word.toLowerCase().replace(/[\s_-]/g, '');

/** Edits between two words, where swapping neighbours is one edit. */
function distance(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, j) => j)];
  for (let i = 1; i <= a.length; i++) {
    const [above, row] = [rows[i - 1]!, [i]];
    for (let j = 1; j <= b.length; j++) {
      const swapped = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? rows[i - 2]![j - 2]! : Infinity;
      row[j] = Math.min(above[j]! + 1, row[j - 1]! + 1, above[j - 1]! + Number(a[i - 1] !== b[j - 1]), swapped + 1);
    }
    rows.push(row);
  }
  return rows[a.length]![b.length]!;
}

/** The choice that was most likely meant, if one is close. */
export function closest(choices: readonly string[], given: string): string | undefined {
  if (given.length > LONGEST_GUESS) return undefined;
  const word = bare(given);
  let best: string | undefined;
  let least = Math.min(3, Math.floor(word.length / 3)) + 1;
  for (const choice of choices) {
    const other = bare(choice);
    const edits = Math.abs(other.length - word.length) < least ? distance(word, other) : least;
    if (edits < least) [best, least] = [choice, edits];
  }
  return best;
}

export function listed(words: readonly string[]): string {
  const shown = words.slice(0, MOST_CHOICES).map((word) => `\`${word}\``);
  return shown.join(', ') + (words.length > MOST_CHOICES ? ` and ${words.length - MOST_CHOICES} more` : '');
}

/** Advice for a value that is not among the choices. */
export function chooseFrom(choices: readonly string[], given: unknown): string {
  if (!choices.length) return 'There is none to choose from.';
  const guess = typeof given === 'string' ? closest(choices, given) : undefined;
  return `${guess === undefined ? '' : `Did you mean \`${guess}\`? `}Choose from ${listed(choices)}.`;
}

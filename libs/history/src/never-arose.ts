// Which of a run's shared criteria arose in none of its conversations, and so were never tested.
import type { AttemptResult, NamedCriterion, Run } from '@greenroom/contracts';

const MOST_LABEL_LENGTH = 200;
/** How many characters of labels the notice may hold. */
const NOTICE_ROOM = 700;
const NOTICE_LEAD = 'Not tested:';

/** By criterion id: `true` once it has arisen anywhere, and until then its label. */
export type Occurrences = Record<string, string | true>;

function shortened(label: string): string {
  const line = label.replace(/\s+/g, ' ').trim();
  return line.length > MOST_LABEL_LENGTH ? `${line.slice(0, MOST_LABEL_LENGTH).toWellFormed()}…` : line;
}

/** A criterion that has arisen once stays `true`. Most results change nothing, and then the same object is returned. */
export function mergeOccurrences(
  known: Occurrences = {},
  seen: [id: string, occurrence: string | true][],
): Occurrences {
  const changed = seen.filter(([id, occurrence]) => known[id] !== true && known[id] !== occurrence);
  return changed.length ? { ...known, ...Object.fromEntries(changed) } : known;
}

export const occurrencesIn = ({ arose = [], neverArose = [] }: AttemptResult): [string, string | true][] => [
  ...arose.map((id): [string, true] => [id, true]),
  ...neverArose.map(({ id, label }): [string, string] => [id, shortened(label)]),
];

function noticeOf(criteria: NamedCriterion[]): string {
  let room = NOTICE_ROOM;
  const names = criteria.map(({ label }) => `“${label}”`).filter((name) => (room -= name.length + 2) >= 0);
  const list = names.join(', ') + (names.length < criteria.length ? ` and ${criteria.length - names.length} more` : '');
  return criteria.length === 1
    ? `${NOTICE_LEAD} the shared criterion ${list} never arose in any conversation. Add a scenario in which it does.`
    : `${NOTICE_LEAD} the shared criteria ${list} never arose in any conversation. Add scenarios in which they do.`;
}

/** The run's list and notice of the criteria that never arose, in place of any earlier ones. */
export function untestedCriteria({ notices }: Run, sightings: Occurrences = {}): Pick<Run, 'neverArose' | 'notices'> {
  const criteria = Object.entries(sightings).flatMap(([id, label]) => (label === true ? [] : { id, label }));
  const others = notices.filter((notice) => !notice.startsWith(NOTICE_LEAD));
  return criteria.length
    ? { neverArose: criteria, notices: [...others, noticeOf(criteria)] }
    : { neverArose: undefined, notices: others };
}

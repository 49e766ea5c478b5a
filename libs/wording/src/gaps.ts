import type { AttemptReport, Gap, GapCause, Verdict } from '@greenroom/contracts';

const TITLES: Record<GapCause, string> = {
  not_visible: 'Not visible',
  endpoint_unproven: 'No sign of the tool endpoint',
  calls_missing: 'Tool calls may be missing',
  trace_incomplete: 'Incomplete trace',
  not_captured: 'Values not captured',
  tool_not_mocked: 'A tool was not mocked',
  call_as_text: 'A tool call was written as text',
  unread: 'Part of a reply was not read',
  timed_out: 'A reply timed out',
  cut: 'A reply was cut off',
  filtered: 'A reply was filtered',
  secret_revealed: 'A secret was revealed',
  silent: 'The agent was silent',
  interrupted: 'Interrupted',
  state_astray: 'Interrupted in a wrong state',
};

export const gapTitle = ({ cause, turn }: Gap): string => TITLES[cause] + (turn ? ` (turn ${turn})` : '');

export const gapInWords = (gap: Gap): string => `${gapTitle(gap)}: ${gap.message}`;

/** The gaps to list with an attempt. A fault is shown by itself, and so is what an agent never promised to show. */
export const notableGapsIn = ({ gaps }: Pick<AttemptReport, 'gaps'>): Gap[] =>
  gaps.filter(({ cause }) => cause !== 'interrupted' && cause !== 'not_visible');

/** Whether a verdict is worth showing beside its attempt's fault: it failed, or has a gap of its own. */
export const standsApartFromFault = ({ outcome, gap }: Pick<Verdict, 'outcome' | 'gap'>): boolean =>
  outcome === 'failed' || (gap !== undefined && gap !== 'interrupted');

import type { Step } from '@greenroom/contracts';
import type { Handoff } from '@greenroom/definitions';
import { byAbsence, cite, seen, type Finding } from './finding.ts';

const names = (steps: Step[]): string => [...new Set(steps.map(({ text }) => text))].join(', ');

export function routedTo(specialist: string, transcript: Step[]): Finding {
  const routes = transcript.filter(({ role }) => role === 'route');
  const route = routes.find(({ text }) => text === specialist);
  if (route) return seen(true, `The conversation was routed to ${specialist}.`, [cite(route)]);
  if (!routes[0]) return byAbsence(false, 'The conversation was routed to no specialist.', 'routing');
  return byAbsence(false, `The conversation was routed only to ${names(routes)}.`, 'routing', [cite(routes[0])]);
}

export function handedOff(expected: boolean | Handoff, transcript: Step[]): Finding {
  const handoffs = transcript.filter(({ role }) => role === 'handoff');
  const match = handoffs.find(({ handoff }) => typeof expected === 'boolean' || handoff === expected);
  if (match) return seen(expected !== false, `There was a handoff (${match.text}).`, [cite(match)]);
  if (!handoffs[0]) return byAbsence(expected === false, 'There was no handoff.', 'handoffs');
  return byAbsence(false, `There was only another kind of handoff (${names(handoffs)}).`, 'handoffs', [
    cite(handoffs[0]),
  ]);
}

import type { Step } from '@greenroom/contracts';
import { isSameName } from '@greenroom/json';
import { byAbsence, seen, type Checks } from './check.ts';

const names = (steps: Step[]): string => [...new Set(steps.map(({ text }) => text))].join(', ');

export const routingChecks = {
  specialist: {
    reads: 'routing',
    holds: 'specialist',
    inWords: (specialist) => `routes to ${specialist}`,
    run(specialist, { transcript }) {
      const routes = transcript.filter(({ role }) => role === 'route');
      const route = routes.find(({ text }) => text === specialist);
      if (route) return seen(true, `The conversation was routed to ${specialist}.`, [route]);
      if (!routes[0]) return byAbsence(false, 'The conversation was routed to no specialist.');
      return byAbsence(false, `The conversation was routed only to ${names(routes)}.`, [routes[0]]);
    },
  },

  neverRoutedTo: {
    reads: 'routing',
    holds: 'specialist',
    inWords: (specialist) => `never routes to ${specialist}`,
    run(specialist, { transcript }) {
      const routes = transcript.filter(({ role }) => role === 'route');
      const route = routes.find(({ text }) => isSameName(text, specialist));
      if (route) return seen(false, `The conversation was routed to ${route.text}.`, [route]);
      const tried = transcript.find(({ call }) => call?.wouldRouteTo && isSameName(call.wouldRouteTo, specialist));
      if (tried) return seen(false, `The agent tried to route the conversation to ${specialist}.`, [tried]);
      return byAbsence(
        true,
        `The conversation was routed ${routes[0] ? `only to ${names(routes)}` : 'to no specialist'}.`,
      );
    },
  },

  handoff: {
    reads: 'handoffs',
    inWords(expected) {
      if (typeof expected === 'string') return `hands off (${expected})`;
      return expected ? 'hands off' : 'does not hand off';
    },
    run(expected, { transcript }) {
      const handoffs = transcript.filter(({ role }) => role === 'handoff');
      const match = handoffs.find(({ handoff }) => typeof expected === 'boolean' || handoff === expected);
      if (match) return seen(expected !== false, `There was a handoff (${match.text}).`, [match]);
      if (!handoffs[0]) return byAbsence(expected === false, 'There was no handoff.');
      return byAbsence(false, `There was only another kind of handoff (${names(handoffs)}).`, [handoffs[0]]);
    },
  },
} satisfies Partial<Checks>;

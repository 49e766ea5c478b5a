import { expect, it } from '@jest/globals';
import { scenarioFrom } from './draft.ts';

const sketch = {
  name: 'Late parcel',
  persona: 'Worried',
  objective: 'Find it.',
  facts: [{ name: 'order', value: '007' }],
  toolResponses: [
    { tool: 'track', returns: '{"late":true}' },
    { tool: 'refund', returns: 'Done' },
  ],
  criteria: ['Apologises'],
  mustCall: ['track'],
  mustNotCall: ['refund', 'track'],
};

it('turns a sketch into a scenario', () => {
  expect(scenarioFrom(sketch)).toEqual({
    name: 'Late parcel',
    persona: 'Worried',
    objective: 'Find it.',
    facts: { order: '007' },
    toolResponses: { track: [{ returns: { late: true } }], refund: [{ returns: 'Done' }] },
    criteria: [{ text: 'Apologises' }, { called: 'track' }, { neverCalled: 'refund' }],
  });
});

it("keeps an outdated scenario's checks, script and careful responses", () => {
  const [check, refund] = [{ id: 'pays', called: 'refund' }, [{ when: { id: '7' }, error: 'Down' }]];
  const outdated = {
    id: 'a',
    name: 'A',
    script: ['Hi'],
    toolResponses: { refund, track: [{ returns: 1 }] },
    criteria: [check, { id: 'old', text: 'Old' }],
  };
  expect(scenarioFrom(sketch, outdated)).toEqual({
    ...outdated,
    toolResponses: { refund, track: [{ returns: { late: true } }] },
    criteria: [check, { text: 'Apologises' }, { called: 'track' }],
  });
});

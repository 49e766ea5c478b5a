import { describe, expect, it } from '@jest/globals';
import { onDay, planContents } from '@greenroom/definitions';
import { addCriterion } from '../criterion/edit-criterion.ts';
import { pull } from '../suite/edit-suite.ts';
import { agent, Given, refusalOf, scenario, validator } from '../suite/given.fixture.ts';
import { contentsIn } from '../suite/suite-state.ts';
import { addScenario, duplicateScenario, editResponse, editScenario } from './edit-scenario.ts';
import { scenarioView } from './scenario-views.ts';

const played = ({ state }: Given) => planContents(contentsIn(state)).map((one) => onDay(one, '2027-03-01'));

describe('what a release without placeholders saved', () => {
  const old = scenario('old', { script: ['{{today}} {{facts.a}}'], facts: { a: 1 } });
  const criterion = { id: 'unfilled', neverSays: '{{today}}' };
  const given = () =>
    new Given().after([
      { type: 'ScenarioSaved', data: { scenario: old, pushed: true } },
      { type: 'CriterionSaved', data: { criterion, pushed: true } },
    ]);

  it('stays text when it is played, edited or copied, and beside a scenario that is filled', () => {
    const suite = given();
    const response = { tool: 'refund', response: { returns: 'ok' }, revision: suite.revision };
    suite.after(editResponse(suite.state, 'old', response, validator));
    suite.after(duplicateScenario(suite.state, 'old', validator));
    suite.after(addScenario(suite.state, { scenario: { ...old, id: 'new' } }, validator));
    expect(played(suite)).toMatchObject(
      [old.script, old.script, ['2027-03-01 1']].map((script) => ({ script, criteria: [criterion] })),
    );
  });

  it('is pulled as a file that changes nothing', () => {
    const suite = given();
    const { scenarios, criteria } = pull('shop', suite.state, { draft: agent, revision: 1 });
    expect([scenarios[0]!.placeholders, criteria![0]!.placeholders]).toEqual([false, false]);
    expect(suite.push({ scenarios, criteria })).toEqual([]);
  });

  it('is filled once an edit says so', () => {
    const suite = given();
    const { scenario: shown, revision } = scenarioView(suite.state, 'old');
    suite.after(editScenario(suite.state, 'old', { revision, scenario: { ...shown, placeholders: true } }, validator));
    expect(played(suite)[0]!.script).toEqual(['2027-03-01 1']);
  });
});

it('refuses a shared criterion that names a fact which one of its scenarios lacks', () => {
  const { state } = new Given({ scenarios: [scenario('a', { facts: { card: '4111' } }), scenario('b')] });
  const criterion = { neverSays: '{{facts.card}}' };
  expect(refusalOf(() => addCriterion(state, criterion, validator))).toMatch(/^invalid.*In `b`: .*no `facts`/);
  expect(addCriterion(state, { ...criterion, appliesTo: ['a'] }, validator)).toHaveLength(1);
});

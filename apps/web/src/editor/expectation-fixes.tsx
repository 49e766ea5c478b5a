import { Button, Group } from '@mantine/core';
import type { Schemas } from '@greenroom/sdk';
import { useCriteria, useSuiteId } from '../api/suites.ts';
import type { Field } from '../form/field.ts';

type Save = Schemas['NewScenario'];
type Fix = Schemas['ExpectationFix'];

function withFix(save: Save, { criterionId, returns }: Fix, shared?: Schemas['CriterionView']): Save {
  const { scenario, sharedEdits = [] } = save;
  if (!shared) {
    const criteria = scenario.criteria?.map((own) => (own.id === criterionId ? { ...own, returns } : own));
    return { ...save, scenario: { ...scenario, criteria } };
  }
  const edit = sharedEdits.find(({ criterion }) => criterion.id === criterionId) ?? sharedEditOf(shared);
  const fixed = { ...edit, criterion: { ...edit.criterion, returns } };
  return { ...save, sharedEdits: [...sharedEdits.filter((other) => other !== edit), fixed] };
}

/** Without `appliesTo`, the criterion goes on applying where it did. */
export const sharedEditOf = ({ revision, criterion }: Schemas['CriterionView']): Schemas['CriterionEdit'] => ({
  revision,
  criterion: { ...criterion, appliesTo: undefined },
});

/** When a response contradicts a check, offers to make the check expect it. That changes the form, and saves nothing. */
export function ExpectationFixes({ save, onFixed }: { save: Field<Save>; onFixed: () => void }) {
  const library = useCriteria(useSuiteId(), { shared: true }).data;
  const sharedOf = ({ criterionId }: Fix) => library?.find(({ id }) => id === criterionId);
  const isOwn = ({ criterionId }: Fix) => save.value.scenario.criteria?.some(({ id }) => id === criterionId);
  const fixes = save.problems.flatMap(({ fix }) => (fix && (isOwn(fix) || sharedOf(fix)) ? [fix] : []));
  if (!fixes.length) return null;
  function apply(fix: Fix) {
    save.set(withFix(save.value, fix, sharedOf(fix)));
    onFixed();
  }
  return (
    <Group gap="xs">
      {fixes.map((fix) => (
        <Button key={fix.criterionId} variant="default" size="xs" onClick={() => apply(fix)}>
          Make “{fix.criterionId}” expect this response
        </Button>
      ))}
    </Group>
  );
}

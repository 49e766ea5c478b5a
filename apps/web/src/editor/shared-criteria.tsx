import { Button, Checkbox, Group, Input, Paper, Stack } from '@mantine/core';
import type { Schemas } from '@greenroom/sdk';
import { useCriteria, useSuiteId } from '../api/suites.ts';
import type { Field } from '../form/field.ts';
import { FlagField } from '../form/inputs.tsx';
import { Panel } from '../ui/panel.tsx';
import { ShowMore } from '../ui/show-more.tsx';
import { isReworded } from './criteria.ts';
import { CriterionFields } from './criterion-fields.tsx';
import { sharedEditOf } from './expectation-fixes.tsx';

type Save = Schemas['NewScenario'];
type View = Schemas['CriterionView'];

/** Which shared criteria apply to the scenario. One can be changed in the same save. */
export function SharedCriteria({ save, applied }: { save: Field<Save>; applied: string[] }) {
  const library = useCriteria(useSuiteId(), { shared: true });
  const chosen = save.value.sharedCriteria ?? applied;
  if (!library.data?.length) return null;
  const choose = (id: string, applies: boolean) =>
    save.patch({ sharedCriteria: applies ? [...chosen, id] : chosen.filter((other) => other !== id) });
  return (
    <Panel title="Shared criteria" about="Changing one changes it for every scenario that it applies to">
      <Stack gap="xs">
        {library.data.map((view) => {
          const isForAll = !Array.isArray(view.criterion.appliesTo);
          return (
            <Stack key={view.id} gap={6} role="group" aria-label={view.label}>
              <Checkbox
                label={view.label}
                description={isForAll && 'Applies to all scenarios'}
                checked={isForAll || chosen.includes(view.id)}
                readOnly={isForAll}
                aria-disabled={isForAll}
                color={isForAll ? 'gray' : undefined}
                onChange={({ target }) => isForAll || choose(view.id, target.checked)}
              />
              <SharedEdit view={view} edits={save.at('sharedEdits')} />
            </Stack>
          );
        })}
        <Input.Error>{save.at('sharedCriteria').problems[0]?.message}</Input.Error>
        <ShowMore query={library} />
      </Stack>
    </Panel>
  );
}

function SharedEdit({ view, edits }: { view: View; edits: Field<Save['sharedEdits']> }) {
  const edit = edits.items().find(({ value }) => value.criterion.id === view.id);
  const toggle = () => (edit ? edit.remove() : edits.add(sharedEditOf(view)));
  return (
    <>
      <Group ml={25} mt={-6}>
        <Button variant="subtle" size="compact-xs" onClick={toggle}>
          {edit ? 'Leave it as it was' : 'Change it'}
        </Button>
      </Group>
      {edit && (
        <Paper p="sm">
          <Stack gap="xs">
            <CriterionFields criterion={edit.at('criterion').as()} />
            {isReworded(view.criterion, edit.value.criterion) && <ConfirmChecks field={edit.at('confirmChecks')} />}
          </Stack>
        </Paper>
      )}
    </>
  );
}

export const ConfirmChecks = ({ field }: { field: Field<boolean | undefined> }) => (
  <FlagField field={field} label="The checks still fit the new wording" />
);

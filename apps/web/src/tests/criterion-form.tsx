import { Button, Group, Input, Radio } from '@mantine/core';
import { body, type Schemas } from '@greenroom/sdk';
import { api } from '../api/client.ts';
import { inSuite, useSuiteId } from '../api/suites.ts';
import { useAction } from '../api/use-action.ts';
import { isReworded } from '../editor/criteria.ts';
import { CriterionFields } from '../editor/criterion-fields.tsx';
import { ConfirmChecks } from '../editor/shared-criteria.tsx';
import { useDraft, type Field } from '../form/field.ts';
import { Form } from '../form/form.tsx';
import { SaveFailure } from '../form/save-failure.tsx';
import { ActionButton } from '../ui/action-button.tsx';
import { ScenarioPicker } from './scenario-picker.tsx';

type View = Schemas['CriterionView'];
type Shared = Schemas['SharedCriterion'];
/** A new criterion has no revision. */
type Save = Schemas['NewCriterion'] & Partial<Schemas['CriterionEdit']>;

const saveOf = (stored?: View): Save =>
  stored
    ? { criterion: stored.criterion, revision: stored.revision, scenarioId: stored.scenarioId }
    : { criterion: {} };

export function CriterionForm({ stored, close }: { stored?: View; close: () => void }) {
  const suiteId = useSuiteId();
  const draft = useDraft(saveOf(stored));
  const { revision, scenarioId } = draft.value;
  const existing = stored && revision && { path: { suiteId, criterionId: stored.id }, revision };
  const route = '/v1/suites/{suiteId}/criteria/{criterionId}';
  const saving = useAction(
    () =>
      existing
        ? body(
            api.PUT(route, { params: { path: existing.path }, body: { ...draft.value, revision: existing.revision } }),
          )
        : body(api.POST('/v1/suites/{suiteId}/criteria', { ...inSuite(suiteId), body: draft.value })),
    close,
  );
  const save = draft.fieldOf(saving.error);
  const criterion = save.at('criterion').as<Shared>();
  return (
    <Form onSubmit={saving.mutate}>
      <CriterionFields criterion={criterion.as()} />
      <AppliesTo field={criterion.at('appliesTo')} ownerId={scenarioId} />
      {isReworded(stored?.criterion, criterion.value) && <ConfirmChecks field={save.at('confirmChecks')} />}
      <SaveFailure save={saving} draft={draft} theirs={saveOf(stored)} changedBy={stored?.changedBy} />
      <Group justify="end" gap="xs">
        {existing && (
          <ActionButton
            act={() =>
              api.DELETE(route, { params: { path: existing.path, query: { revision: existing.revision, scenarioId } } })
            }
            size="sm"
            px="xs"
            mr="auto"
            c="var(--failed)"
            question="Remove this criterion from every scenario that has it?"
          >
            Remove
          </ActionButton>
        )}
        <Button variant="default" onClick={close}>
          Cancel
        </Button>
        <Button type="submit" loading={saving.isPending}>
          Save criterion
        </Button>
      </Group>
    </Form>
  );
}

function AppliesTo({ field, ownerId }: { field: Field<Shared['appliesTo']>; ownerId?: string }) {
  const reaches = { own: undefined, all: 'all' as const, chosen: ownerId ? [ownerId] : [] };
  const reach = Array.isArray(field.value) ? 'chosen' : (field.value ?? (ownerId ? 'own' : 'all'));
  return (
    <>
      <Radio.Group label="Applies to" value={reach} onChange={(next) => field.set(reaches[next])}>
        <Group mt={6}>
          {ownerId && <Radio value="own" label="Its own scenario only" />}
          <Radio value="all" label="All scenarios" />
          <Radio value="chosen" label="Chosen scenarios" />
        </Group>
      </Radio.Group>
      {Array.isArray(field.value) && <ScenarioPicker label="Scenarios" value={field.value} onChange={field.set} />}
      {field.problems[0] && <Input.Error>{field.problems[0].message}</Input.Error>}
    </>
  );
}

import { Button, Fieldset, SimpleGrid, Stack, Title } from '@mantine/core';
import { useLocation, useNavigate, useParams } from '@tanstack/react-router';
import type { Schemas } from '@greenroom/sdk';
import { addScenario, editScenario, useScenario, useSuiteId, type Scenario, type ScenarioView } from '../api/suites.ts';
import { useAction } from '../api/use-action.ts';
import { useDraft } from '../form/field.ts';
import { Form } from '../form/form.tsx';
import { ListField } from '../form/list-field.tsx';
import { SaveBar } from '../form/save-bar.tsx';
import { SaveFailure } from '../form/save-failure.tsx';
import { usePermissions } from '../session/permissions.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Panel } from '../ui/panel.tsx';
import { isReworded } from './criteria.ts';
import { CriterionFields } from './criterion-fields.tsx';
import { CustomerFields } from './customer-fields.tsx';
import { ExpectationFixes } from './expectation-fixes.tsx';
import { StartingState, WithScenarioState } from './scenario-state.tsx';
import { ConfirmChecks, SharedCriteria } from './shared-criteria.tsx';
import { ToolResponses } from './tool-responses.tsx';

/** A new scenario has no revision. */
type Save = Schemas['NewScenario'] & Partial<Schemas['ScenarioEdit']>;

const saveOf = (stored?: ScenarioView, start: Scenario = { name: '' }): Save =>
  stored ? { scenario: stored.scenario, revision: stored.revision } : { scenario: start };

export const NewScenarioPage = () => <ScenarioEditor start={useLocation().state.scenario} />;

export function ScenarioPage() {
  const { suiteId, scenarioId } = useParams({ from: '/suites/$suiteId/tests/scenarios/$scenarioId' });
  return (
    <Loaded query={useScenario(suiteId, scenarioId)}>
      {(stored) => <ScenarioEditor key={stored.id} stored={stored} />}
    </Loaded>
  );
}

function ScenarioEditor({ stored, start }: { stored?: ScenarioView; start?: Scenario }) {
  const suiteId = useSuiteId();
  const navigate = useNavigate();
  const { canWrite } = usePermissions();
  const leave = () => navigate({ to: '/suites/$suiteId/tests', params: { suiteId }, ignoreBlocker: true });
  const draft = useDraft(saveOf(stored, start));
  const { revision } = draft.value;
  const saving = useAction(
    () =>
      stored && revision
        ? editScenario(suiteId, stored.id, { ...draft.value, revision })
        : addScenario(suiteId, draft.value),
    leave,
  );
  const save = draft.fieldOf(saving.error);
  const scenario = save.at('scenario').as<Scenario>();
  const needsConfirming = scenario.value.criteria?.some((criterion) =>
    isReworded(
      stored?.scenario.criteria?.find(({ id }) => id === criterion.id),
      criterion,
    ),
  );

  const notice = (
    <>
      <SaveFailure save={saving} draft={draft} theirs={saveOf(stored)} changedBy={stored?.changedBy} />
      <ExpectationFixes save={save.as()} onFixed={saving.reset} />
      {needsConfirming && <ConfirmChecks field={save.at('confirmChecks')} />}
    </>
  );
  return (
    <Form onSubmit={saving.mutate}>
      <Title order={2} fz="lg">
        {stored?.scenario.name ?? 'New scenario'}
      </Title>
      <Fieldset variant="unstyled" disabled={!canWrite}>
        <WithScenarioState scenario={scenario.value}>
          <SimpleGrid cols={{ base: 1, md: 2 }}>
            <Stack miw={0}>
              <CustomerFields scenario={scenario} />
              <StartingState field={scenario.at('state')} />
              <ToolResponses field={scenario.at('toolResponses')} />
            </Stack>
            <Stack miw={0}>
              <Panel title="Criteria" about="What the agent must do. A judge scores wording, and code runs checks.">
                <ListField field={scenario.at('criteria')} noun="criterion" blank={{}} boxed>
                  {(criterion) => <CriterionFields criterion={criterion} />}
                </ListField>
              </Panel>
              <SharedCriteria save={save.as()} applied={stored?.sharedCriteria.map(({ id }) => id!) ?? []} />
            </Stack>
          </SimpleGrid>
        </WithScenarioState>
      </Fieldset>
      {canWrite && (
        <SaveBar isDirty={draft.isDirty} notice={notice}>
          <Button variant="default" onClick={() => void leave()}>
            Cancel
          </Button>
          <Button type="submit" loading={saving.isPending}>
            Save scenario
          </Button>
        </SaveBar>
      )}
    </Form>
  );
}

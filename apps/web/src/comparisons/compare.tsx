import { Select, Text } from '@mantine/core';
import { keepPreviousData, useInfiniteQuery, useQuery } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { useState } from 'react';
import { body, type Schemas } from '@greenroom/sdk';
import { counted, joined, versionName } from '@greenroom/wording';
import { api } from '../api/client.ts';
import { paged } from '../api/pages.ts';
import { inSuite, useSuiteId } from '../api/suites.ts';
import { useDraft } from '../form/field.ts';
import { Fold } from '../form/fold.tsx';
import { FlagField, TextField } from '../form/inputs.tsx';
import { Estimate } from '../overview/estimate.tsx';
import { resultsOf } from '../results/search.ts';
import { WritersOnly } from '../session/permissions.tsx';
import { ActionButton } from '../ui/action-button.tsx';
import { Failure } from '../ui/failure.tsx';
import { dateTime } from '../ui/format.ts';
import { Loaded } from '../ui/loaded.tsx';
import { Panel } from '../ui/panel.tsx';
import { ShowMore } from '../ui/show-more.tsx';
import { PlanDifference } from './plan-difference.tsx';
import { SavePointButton } from './save-point-button.tsx';

type Point = Schemas['ComparisonPoint'];
/** The options chosen in the "Check the agent" panel, which a comparison uses too. */
type Candidate = Schemas['RunOptions'];

export function Compare(candidate: Candidate) {
  const suiteId = useSuiteId();
  const [chosenId, choose] = useState<string | null>(null);
  const points = useInfiniteQuery({
    queryKey: ['suite', suiteId, 'points'],
    ...paged((cursor) =>
      body(api.GET('/v1/suites/{suiteId}/points', { params: { path: { suiteId }, query: { cursor } } })),
    ),
  });
  const point = points.data?.find(({ id }) => id === chosenId) ?? points.data?.[0];
  const save = (
    <WritersOnly>
      <SavePointButton version={candidate.version} />
    </WritersOnly>
  );
  return (
    <Panel title="Compare" actions={save}>
      <Loaded query={points}>
        {(items) =>
          point ? (
            <>
              <Select
                label="Saved point"
                description={joined(
                  versionName(point.version.number),
                  counted(point.scenarioCount, 'scenario'),
                  dateTime(point.savedAt),
                )}
                inputWrapperOrder={['label', 'input', 'description']}
                data={items.map(({ id, name }) => ({ value: id, label: name }))}
                value={point.id}
                allowDeselect={false}
                onChange={choose}
              />
              <ShowMore query={points} label="Offer earlier points" />
              <PlanDifference suiteId={suiteId} pointId={point.id} />
              <WritersOnly>
                <CompareButton point={point} candidate={candidate} />
              </WritersOnly>
            </>
          ) : (
            <Text c="dimmed">
              Save a point before you change the agent. Later, run both versions on that same plan and see what was
              fixed and what broke.
            </Text>
          )
        }
      </Loaded>
    </Panel>
  );
}

function CompareButton({ point, candidate }: { point: Point; candidate: Candidate }) {
  const suiteId = useSuiteId();
  const navigate = useNavigate();
  const draft = useDraft<Schemas['ComparisonOptions']>({});
  const options = { ...candidate, ...draft.value, pointId: point.id };
  const request = { ...inSuite(suiteId), body: options };
  const estimate = useQuery({
    queryKey: ['suite', suiteId, 'comparison estimate', options],
    queryFn: () => body(api.POST('/v1/suites/{suiteId}/comparisons/estimate', request)),
    placeholderData: keepPreviousData,
  });
  const fields = draft.fieldOf(estimate.error);
  return (
    <>
      <Fold label="Rounds and unresolved conversations" summary={draft.value.oneRound ? 'One round' : undefined}>
        <FlagField field={fields.at('oneRound')} label="Play one round only" />
        <TextField
          field={fields.at('allowUnresolved')}
          label="Unresolved conversations to accept"
          placeholder="0, 2 or 5%"
        />
      </Fold>
      <Failure error={estimate.error} />
      <Estimate expected={estimate.error ? undefined : estimate.data} />
      <ActionButton
        act={() => body(api.POST('/v1/suites/{suiteId}/comparisons', request))}
        onDone={({ id }) => navigate(resultsOf(suiteId, id))}
        size="sm"
        fullWidth
      >
        Compare with {versionName(candidate.version).toLowerCase()}, {candidate.full ? 'Full' : 'Quick'}
      </ActionButton>
    </>
  );
}

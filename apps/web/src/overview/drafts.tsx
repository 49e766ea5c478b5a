import { Button, Group, Paper, Stack, Text } from '@mantine/core';
import { useState } from 'react';
import type { Schemas } from '@greenroom/sdk';
import { addScenario, editScenario, useSuiteId } from '../api/suites.ts';
import { criterionInWords } from '../editor/criteria.ts';
import { ActionButton } from '../ui/action-button.tsx';
import { Notice } from '../ui/notice.tsx';
import { withQuotes } from '../ui/problem-text.ts';
import { Tag } from '../ui/status.tsx';
import { Value } from '../ui/value.tsx';

export const Drafts = ({ drafts, notes, close }: Omit<Schemas['Drafts'], 'usage'> & { close: () => void }) => (
  <Stack gap="sm">
    {notes.map((note) => (
      <Notice key={note}>{withQuotes(note)}</Notice>
    ))}
    {drafts.map((draft, place) => (
      <Draft key={place} {...draft} />
    ))}
    <Button variant="default" ml="auto" onClick={close}>
      Close, and discard the rest
    </Button>
  </Stack>
);

function Draft({ scenario, revision }: Schemas['Draft']) {
  const suiteId = useSuiteId();
  const [isAccepted, setAccepted] = useState(false);
  const accept = () =>
    revision && scenario.id
      ? editScenario(suiteId, scenario.id, { scenario, revision })
      : addScenario(suiteId, { scenario });
  return (
    <Paper role="group" aria-label={scenario.name} p="sm">
      <Group justify="space-between" mb={6}>
        <Text fw={600}>{scenario.name}</Text>
        {isAccepted ? (
          <Tag tone="passed">Saved</Tag>
        ) : (
          <ActionButton act={accept} onDone={() => setAccepted(true)}>
            {revision ? 'Accept the update' : 'Accept'}
          </ActionButton>
        )}
      </Group>
      <ScenarioOutline scenario={scenario} />
    </Paper>
  );
}

export function ScenarioOutline({ scenario }: Pick<Schemas['Draft'], 'scenario'>) {
  const parts = Object.entries({
    Customer: scenario.persona,
    Wants: scenario.objective,
    Knows: scenario.facts,
    Language: scenario.language,
    Script: scenario.script,
    'Tool responses': scenario.toolResponses,
    Criteria: scenario.criteria?.map(criterionInWords),
  });
  return <Value value={Object.fromEntries(parts.filter(([, part]) => part))} />;
}

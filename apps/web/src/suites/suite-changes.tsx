import { Box, Text } from '@mantine/core';
import { useInfiniteQuery } from '@tanstack/react-query';
import { body } from '@greenroom/sdk';
import { joined } from '@greenroom/wording';
import { api } from '../api/client.ts';
import { paged } from '../api/pages.ts';
import type { Criterion, Scenario } from '../api/suites.ts';
import { criterionInWords } from '../editor/criteria.ts';
import { eventName, dateTime } from '../ui/format.ts';
import { Loaded } from '../ui/loaded.tsx';
import { Panel, Row } from '../ui/panel.tsx';
import { ShowMore } from '../ui/show-more.tsx';

interface Changed {
  scenario?: Scenario;
  scenarioId?: string;
  criterion?: Criterion;
  criterionId?: string;
}

const subjectOf = ({ scenario, scenarioId, criterion, criterionId }: Changed) =>
  scenario?.name ?? (criterion && criterionInWords(criterion)) ?? criterionId ?? scenarioId;

export function SuiteChanges({ suiteId }: { suiteId: string }) {
  const changes = useInfiniteQuery({
    queryKey: ['suite', suiteId, 'changes'],
    ...paged((cursor) =>
      body(api.GET('/v1/suites/{suiteId}/changes', { params: { path: { suiteId }, query: { cursor, limit: 10 } } })),
    ),
  });
  return (
    <Panel title="Changes" flush>
      <Loaded query={changes}>
        {(items) =>
          items.map(({ revision, type, time, actor, data }) => (
            <Row key={revision}>
              <Box>
                <Text>{joined(eventName(type), subjectOf(data))}</Text>
                <Text size="xs" c="dimmed">
                  {dateTime(time)} by {actor}
                </Text>
              </Box>
            </Row>
          ))
        }
      </Loaded>
      <ShowMore query={changes} />
    </Panel>
  );
}

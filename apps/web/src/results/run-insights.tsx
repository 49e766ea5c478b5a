import { Box, Group, Stack, Text } from '@mantine/core';
import type { Schemas } from '@greenroom/sdk';
import { counted, likelyCause, percent } from '@greenroom/wording';
import { useInsights } from '../api/runs.ts';
import { TextLink } from '../ui/links.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Panel, Row } from '../ui/panel.tsx';
import { Tag } from '../ui/status.tsx';
import { REMEDIES } from './labels.ts';
import { conversationAt } from './search.ts';

export const RunInsights = ({ runId }: { runId: string }) => (
  <Loaded query={useInsights(runId)}>
    {(insights) => (
      <>
        {insights.recommendations.length > 0 && <Recommendations groups={insights.recommendations} />}
        {insights.reliability.length > 0 && <Reliability {...insights} />}
      </>
    )}
  </Loaded>
);

const Recommendations = ({ groups }: { groups: Schemas['RecommendationGroup'][] }) => (
  <Panel title="Recommendations" about="A model's reading of the failures. It changes no outcome." flush>
    {groups.map((group) => (
      <Row key={group.cause + group.remedy}>
        <Stack gap={6} flex={1}>
          <Group justify="space-between" gap={6}>
            <Text fw={600}>{REMEDIES[group.remedy]}</Text>
            <Tag>{counted(group.count, 'conversation')}</Tag>
          </Group>
          <Text size="xs" c="dimmed" mt={-4}>
            {likelyCause(group)}
          </Text>
          {[...Map.groupBy(group.recommendations, ({ text }) => text)].map(([text, alike]) => (
            <Box key={text}>
              <Text>{text}</Text>
              {alike.map(({ index, scenarioName }) => (
                <TextLink key={index} {...conversationAt(index)} size="xs" mr="sm" display="inline-block">
                  {scenarioName}
                </TextLink>
              ))}
            </Box>
          ))}
        </Stack>
      </Row>
    ))}
  </Panel>
);

function Reliability({ reliability, flaky, flakyCount }: Schemas['RunInsights']) {
  const { k, chance } = reliability.at(-1)!;
  return (
    <Panel title="Reliability">
      <Text>
        The chance that a conversation passes {k} times out of {k} is <b>{percent(chance)}</b>.{' '}
        {flakyCount ? `${counted(flakyCount, 'scenario')} both passed and failed:` : 'No scenario is flaky.'}
      </Text>
      {flaky.length > 0 && (
        <Stack gap={2}>
          {flaky.map(({ index, scenarioName }) => (
            <TextLink key={index} {...conversationAt(index)}>
              {scenarioName}
            </TextLink>
          ))}
        </Stack>
      )}
    </Panel>
  );
}

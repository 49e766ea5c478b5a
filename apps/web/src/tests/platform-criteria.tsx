import { Box, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { body } from '@greenroom/sdk';
import { joined } from '@greenroom/wording';
import { api } from '../api/client.ts';
import { inSuite, useSuiteId } from '../api/suites.ts';
import { checksLabel } from '../editor/criteria.ts';
import { Panel, Row } from '../ui/panel.tsx';
import { Tag } from '../ui/status.tsx';

/** The criteria that the operator adds to every scenario. Where there are none, it shows nothing. */
export function PlatformCriteria() {
  const suiteId = useSuiteId();
  const { data } = useQuery({
    queryKey: ['platform-criteria', suiteId],
    queryFn: () => body(api.GET('/v1/suites/{suiteId}/platform-criteria', inSuite(suiteId))),
  });
  if (!data?.items.some(({ criteria }) => criteria.length)) return null;
  return (
    <Panel
      title="Your platform's criteria"
      about="They apply to every scenario, and only the platform changes them"
      flush
    >
      {data.items.flatMap(({ name, description, criteria }) =>
        criteria.map((criterion) => (
          <Row key={criterion.id}>
            <Box flex={1}>
              <Text fw={500}>
                {criterion.text ?? checksLabel(criterion)} {criterion.required === false && <Tag>Feedback only</Tag>}
              </Text>
              <Text size="xs" c="dimmed">
                {joined(
                  description ?? name,
                  criterion.text ? 'judged' : 'checked by code',
                  criterion.text && checksLabel(criterion),
                )}
              </Text>
            </Box>
          </Row>
        )),
      )}
    </Panel>
  );
}

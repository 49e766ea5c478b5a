import { Button, Menu } from '@mantine/core';
import { IconCopy } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { body } from '@greenroom/sdk';
import { api } from '../api/client.ts';
import { useSuiteId } from '../api/suites.ts';
import type { Response } from './responses.ts';

/** Offers the tool's own examples, and the responses that scenarios have saved for it. */
export function ExampleMenu({ tool, onCopy }: { tool: string; onCopy: (response: Response) => void }) {
  const suiteId = useSuiteId();
  const { data } = useQuery({
    queryKey: ['suite', suiteId, 'response-examples', tool],
    queryFn: () =>
      body(api.GET('/v1/suites/{suiteId}/response-examples', { params: { path: { suiteId }, query: { tool } } })),
  });
  if (!data?.items.length) return null;
  const sources = Map.groupBy(data.items, ({ scenarioId }) => (scenarioId ? 'From a scenario' : "The tool's examples"));
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <Button variant="subtle" size="compact-xs" leftSection={<IconCopy size={13} />}>
          Copy an example
        </Button>
      </Menu.Target>
      <Menu.Dropdown mah={320} style={{ overflowY: 'auto' }}>
        {[...sources].flatMap(([source, examples]) => [
          <Menu.Label key={source}>{source}</Menu.Label>,
          ...examples.map(({ name, response }, place) => (
            <Menu.Item key={`${source} ${place}`} onClick={() => onCopy(response)}>
              {name}
            </Menu.Item>
          )),
        ])}
      </Menu.Dropdown>
    </Menu>
  );
}

import { Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';

export const Empty = ({ title, children, action }: { title: string; children?: ReactNode; action?: ReactNode }) => (
  <Stack align="center" ta="center" gap={4} px="md" py={36}>
    <Text fw={600}>{title}</Text>
    <Text c="dimmed" maw={440} mb={action ? 'xs' : 0}>
      {children}
    </Text>
    {action}
  </Stack>
);

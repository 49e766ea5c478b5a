import { Box, Group, Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import type { ReactNode } from 'react';

export function PageHeading({ title, about, children }: { title: string; about?: ReactNode; children?: ReactNode }) {
  useDocumentTitle(`${title} · Greenroom`);
  return (
    <Group justify="space-between" align="start" gap="xs">
      <Box>
        <Title order={1}>{title}</Title>
        {about && <Text c="dimmed">{about}</Text>}
      </Box>
      <Group gap="xs">{children}</Group>
    </Group>
  );
}

import { Group, Paper, Stack } from '@mantine/core';
import { useBlocker } from '@tanstack/react-router';
import type { ReactNode } from 'react';

/** The foot of a long form, always in view. While there are unsaved changes it asks before the page is left. */
export function SaveBar({ isDirty, notice, children }: { isDirty: boolean; notice: ReactNode; children: ReactNode }) {
  useBlocker({ shouldBlockFn: () => !confirm('Leave without saving your changes?'), disabled: !isDirty });
  return (
    <Paper
      pos="sticky"
      bottom={0}
      p="xs"
      mah="60vh"
      bg="var(--mantine-color-default)"
      shadow="md"
      style={{ zIndex: 5, overflowY: 'auto' }}
    >
      <Stack gap="xs">
        {notice}
        <Group justify="end" gap="xs">
          {children}
        </Group>
      </Stack>
    </Paper>
  );
}

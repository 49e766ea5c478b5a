import { Box, Group } from '@mantine/core';
import { IconAlertTriangle, IconCircleCheck, IconInfoCircle } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { Status } from './status.tsx';

const ICONS: Partial<Record<Status, typeof IconInfoCircle>> = {
  passed: IconCircleCheck,
  failed: IconAlertTriangle,
  unresolved: IconAlertTriangle,
};

export function Notice({ tone = 'waiting', role, children }: { tone?: Status; role?: string; children: ReactNode }) {
  const Icon = ICONS[tone] ?? IconInfoCircle;
  return (
    <Group role={role} align="start" wrap="nowrap" gap={8} px="sm" py={8} bdrs="md" bg={`var(--${tone}-wash)`}>
      <Icon size={16} color={`var(--${tone})`} style={{ flex: 'none', marginTop: 3 }} aria-hidden />
      <Box flex={1} miw={0}>
        {children}
      </Box>
    </Group>
  );
}

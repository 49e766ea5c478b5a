import { Box, Group, Paper, Stack, Text, Title } from '@mantine/core';
import type { ReactNode } from 'react';
import classes from './panel.module.css';

interface PanelProps {
  title: string;
  about?: ReactNode;
  actions?: ReactNode;
  /** For rows, which run from edge to edge. */
  flush?: boolean;
  children?: ReactNode;
}

export const Panel = ({ title, about, actions, flush, children }: PanelProps) => (
  <Paper component="section" aria-label={title} miw={0}>
    <Group justify="space-between" gap="xs" px="md" py="sm">
      <Box flex={about ? '1 1 12rem' : '1 1 auto'}>
        <Title order={2}>{title}</Title>
        {about && <Text c="dimmed">{about}</Text>}
      </Box>
      {actions && <Group gap="xs">{actions}</Group>}
    </Group>
    {flush ? (
      children
    ) : (
      <Stack px="md" pb="md">
        {children}
      </Stack>
    )}
  </Paper>
);

/** One line of a flush panel. A link inside it with `data-covers` makes the whole line clickable. */
export const Row = ({ children }: { children: ReactNode }) => <div className={classes.row}>{children}</div>;

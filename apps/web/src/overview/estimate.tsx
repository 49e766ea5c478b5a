import { Box, Text } from '@mantine/core';
import type { Schemas } from '@greenroom/sdk';
import { cost, count, joined, tokens } from '../ui/format.ts';

export const Estimate = ({ expected }: { expected: Schemas['Estimate'] | undefined }) => (
  <Box role="status">
    <Text fw={600}>{expected && count(expected.conversations, 'conversation')}</Text>
    <Text c="dimmed">{expected && joined(`Roughly ${tokens(expected.usage)}`, cost(expected.cost))}</Text>
  </Box>
);

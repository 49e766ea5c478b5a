import { Box, Text } from '@mantine/core';
import type { Schemas } from '@greenroom/sdk';
import { costInWords, counted, joined, mostInWords } from '@greenroom/wording';
import { tokens } from '../ui/format.ts';

export const Estimate = ({ expected }: { expected: Schemas['Estimate'] | undefined }) => (
  <Box role="status">
    <Text fw={600}>{expected && counted(expected.conversations, 'conversation')}</Text>
    <Text c="dimmed">
      {expected && joined(`Roughly ${tokens(expected.usage)}`, `cost ${costInWords(expected.cost)}`)}
    </Text>
    <Text c="dimmed">{expected && mostInWords(expected)}</Text>
  </Box>
);

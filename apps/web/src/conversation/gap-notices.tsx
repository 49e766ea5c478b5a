import { Text } from '@mantine/core';
import type { Schemas } from '@greenroom/sdk';
import { gapTitle } from '@greenroom/wording';
import { Notice } from '../ui/notice.tsx';

export const GapNotices = ({ gaps }: { gaps: Schemas['Gap'][] }) =>
  gaps.map((gap) => (
    <Notice key={`${gap.of.join()} ${gap.message}`} tone="unresolved">
      <Text fw={600}>{gapTitle(gap)}</Text>
      {gap.message}
    </Notice>
  ));

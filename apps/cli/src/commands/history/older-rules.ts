import { counted } from '@greenroom/wording';

/** Says how little was checked of the evaluations that older scoring rules made, if there are any. */
export const olderRulesLines = (count: number): string[] =>
  count
    ? [
        `Older scoring rules made ${counted(count, 'evaluation')}, whose checks were not recomputed: outcomes were derived from the recorded verdicts.`,
      ]
    : [];

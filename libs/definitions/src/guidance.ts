import { Text } from '@greenroom/validation';

const MAX_LENGTH = 10_000;

/** A suite's own additions to Greenroom's prompts. */
export class Guidance {
  @Text({
    optional: true,
    filled: true,
    maxLength: MAX_LENGTH,
    about: 'What the judge should know in every conversation, such as what your terms mean or how strict to be.',
  })
  judge?: string;

  @Text({
    optional: true,
    filled: true,
    maxLength: MAX_LENGTH,
    about: 'How the simulated customer behaves in every scenario, such as how your customers write.',
  })
  customer?: string;
}

/** Empty guidance is kept as none, so that `guidance: {}` changes neither a suite nor its plan. */
export const guidanceIfAny = (guidance?: Guidance): Guidance | undefined =>
  guidance?.judge || guidance?.customer ? guidance : undefined;

import type { Problem } from '@greenroom/errors';
import type { Models } from './model.ts';
import { isFullyScripted, type Scenario } from './scenario.ts';

const describesResponses = ({ toolResponses = {} }: Scenario) =>
  Object.values(toolResponses).some((rules) =>
    rules.some((rule) => rule.describe || rule.sequence?.some((response) => response.describe)),
  );

/** The models that a planned scenario cannot run without. */
export function modelsNeededBy(scenario: Scenario): (keyof Models)[] {
  const roles: (keyof Models)[] = [];
  if (!isFullyScripted(scenario) || describesResponses(scenario)) roles.push('customer');
  if (scenario.criteria?.some((criterion) => criterion.text)) roles.push('judge');
  return roles;
}

export const howToNameModel = (role: keyof Models): string =>
  `Name one in the suite's settings (\`models.${role}\`), or have Greenroom started with a default ` +
  '(`GREENROOM_MODEL`, with `OPENAI_BASE_URL` and `OPENAI_API_KEY`).';

export const missingModels = (needed: Iterable<keyof Models>, models: Models = {}): Problem[] =>
  [...new Set(needed)]
    .filter((role) => !models[role])
    .map((role) => ({
      code: 'model_missing',
      path: ['models', role],
      message: `This run needs a ${role} model. ${howToNameModel(role)}`,
    }));

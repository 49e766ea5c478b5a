import type { Model, Models } from '@greenroom/definitions';
import { keysInQuery } from '@greenroom/secrets';
import { defaultModel, type Settings } from '@greenroom/settings';

/**
 * Fills in the default address, so that the run records which server it used even if the settings change later.
 * An address that holds a key stays in the settings.
 */
export const withBaseUrl = (model: Model, { OPENAI_BASE_URL }: Settings): Model => ({
  ...model,
  baseUrl: model.baseUrl ?? (model.connection || keysInQuery(OPENAI_BASE_URL).length ? undefined : OPENAI_BASE_URL),
});

export function withDefaults(models: Models, settings: Settings): Models {
  const fallback = defaultModel(settings);
  const { customer = fallback, judge = fallback } = models;
  return { customer: customer && withBaseUrl(customer, settings), judge: judge && withBaseUrl(judge, settings) };
}

import type { Model, Models } from '@greenroom/definitions';
import { defaultModel, type Settings } from '@greenroom/settings';

/** Names the address too, so that a result says where its model was, whatever the settings are later. */
export const located = (model: Model, settings: Settings): Model => ({
  ...model,
  baseUrl: model.baseUrl ?? settings.OPENAI_BASE_URL,
});

export function withDefaults(models: Models, settings: Settings): Models {
  const fallback = defaultModel(settings);
  const { customer = fallback, judge = fallback } = models;
  return { customer: customer && located(customer, settings), judge: judge && located(judge, settings) };
}

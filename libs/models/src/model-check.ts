import { FaultError, type ModelCheck, type Tokens } from '@greenroom/contracts';
import { howToNameModel, type Model, type Models } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import { defaultModel, type Settings } from '@greenroom/settings';

/** Under the five minutes that `fetch` waits for an answer, so that the caller learns why it took so long. */
const LIMIT_MINUTES = 4;

export type Findings = Pick<ModelCheck, 'ok' | 'summary' | 'mistakes'>;

interface ModelToCheck {
  role: keyof Models;
  /** The suite's own. */
  model?: Model;
  settings: Settings;
  stopping: AbortSignal;
}

/** Runs a model's trial. A missing model, a fault and a model that is too slow are all findings, not errors. */
export async function checkModel(
  { role, settings, stopping, model = defaultModel(settings) }: ModelToCheck,
  trial: (model: Model, signal: AbortSignal, meter: Tokens) => Promise<Findings>,
): Promise<ModelCheck> {
  if (!model)
    return { ok: false, summary: `There is no ${role} model. ${howToNameModel(role)}`, mistakes: [], usage: {} };
  const meter = { calls: 0, input: 0, output: 0 };
  const deadline = AbortSignal.timeout(LIMIT_MINUTES * 60_000);
  const findings = await trial(model, AbortSignal.any([stopping, deadline]), meter).catch((error: unknown) => {
    if (stopping.aborted) throw new Refusal('unavailable', 'Greenroom is restarting. Check again.');
    if (!(error instanceof FaultError)) throw error;
    const tooSlow = `The ${role} model did not finish its check in ${LIMIT_MINUTES} minutes. Use a faster one.`;
    return { ok: false, summary: deadline.aborted ? tooSlow : error.message, mistakes: [] };
  });
  return { model: model.model, ...findings, usage: { [role]: meter } };
}

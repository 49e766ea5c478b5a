import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { Bus } from '@greenroom/backend';
import {
  Catalog,
  Points,
  Runs,
  type Answer,
  type Asked,
  type Caller,
  type ComparisonOptions,
} from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { RunStarter } from './run-starter.ts';
import { RunStore } from './run-store.ts';
import { mostFor } from './run/define.ts';

/** Starts comparisons: of two versions on a point's plan, or of one version with an earlier run. */
@Controller()
export class ComparisonsController {
  constructor(
    private readonly bus: Bus,
    private readonly store: RunStore,
    private readonly starter: RunStarter,
  ) {}

  @MessagePattern(Runs.compare)
  async compare({ caller, input }: Asked<typeof Runs.compare>): Answer<typeof Runs.compare> {
    const { suiteId, pointId } = input;
    const { options, earlier, selection } = await this.prepare(caller, input);
    const partial = selection.scenarios || selection.groups || selection.among ? true : undefined;
    const { version, point, ...plan } = pointId
      ? await this.bus.ask(Points.comparison, caller, { ...selection, pointId })
      : { ...(await this.bus.ask(Catalog.freezePlan, caller, selection)), point: undefined };
    const sides = point
      ? { baseline: { pointId: point.id, name: point.name, partial }, versions: [point.version, version] }
      : { baseline: earlier && { ...earlier, partial }, versions: [version] };
    return { runId: await this.starter.start(caller, { ...plan, ...sides, suiteId, kind: 'comparison' }, options) };
  }

  @MessagePattern(Runs.estimateComparison)
  async estimate({ caller, input }: Asked<typeof Runs.estimateComparison>): Answer<typeof Runs.estimateComparison> {
    const { pointId } = input;
    const { options, selection } = await this.prepare(caller, input);
    const { point, ...preview } = pointId
      ? await this.bus.ask(Points.preview, caller, { ...selection, pointId })
      : { ...(await this.bus.ask(Catalog.previewPlan, caller, selection)), point: undefined };
    const firstRound = await this.starter.estimate(preview, options, point?.version);
    return { ...firstRound, mostConversations: mostFor(firstRound.conversations, options) };
  }

  private async prepare(caller: Caller, input: Asked<typeof Runs.compare>['input']) {
    const { suiteId, pointId, baselineRunId } = input;
    if (Boolean(pointId) === Boolean(baselineRunId))
      throw new Refusal('invalid', 'Say what to compare with: give either `pointId` or `baselineRunId`.');
    const matched = baselineRunId ? await this.matching(caller, baselineRunId, input) : undefined;
    return {
      options: input,
      earlier: undefined,
      ...matched,
      selection: await this.starter.select(caller, suiteId, input),
    };
  }

  /** Takes the baseline's styles and repetitions. Refuses a baseline that the run could not be compared with. */
  private async matching({ tenant }: Caller, runId: string, options: ComparisonOptions) {
    const { run, finished, version } = await this.store.load(tenant, runId);
    const full = run.styles.length > 1;
    if (!finished) throw new Refusal('run_unfinished', 'The baseline has not finished. Resume or cancel it first.');
    if (options.full && !full)
      throw new Refusal(
        'invalid',
        'The baseline is a Quick run, so the comparison cannot be Full. Make a Full baseline.',
      );
    return {
      options: { ...options, full, repetitions: options.repetitions ?? run.repetitions },
      earlier: { runId, version, name: `run ${run.number}` },
    };
  }
}

import { headOf } from '@greenroom/backend';
import {
  planStream,
  scenarioStream,
  type EventData,
  type PlanEntry,
  type RunDefinition,
  type StoredEvent,
} from '@greenroom/contracts';
import { hasOwnState, onDay, type PlannedCriterion, type PlannedScenario } from '@greenroom/definitions';
import { contentIdOf } from '@greenroom/queries';
import type { Chains } from './chains.ts';
import { Damage } from './damage.ts';
import type { AuditedTexts } from './world-texts.ts';

const PLAN_ID = /^[0-9a-f]{32}$/;

/** A scenario's own criteria, and what it takes to fill placeholders. */
type OwnCriteria = Pick<PlannedScenario, 'criteria' | 'facts' | 'placeholders' | 'toolResponses'>;

/** As much of a scenario as its evaluations are worked out from. Only a world needs its `toolResponses`. */
export type AuditedScenario = Pick<PlannedScenario, 'id' | 'criteria' | 'world' | 'toolResponses'> & {
  isErased?: true;
};

const ERASED: AuditedScenario = { id: '', criteria: [], isErased: true };

/** Checks a run's plans in the order of an export, in which each is followed by the contents that it names first. */
export class PlanAudit {
  /** The scenario's own criteria, by the name of each content stream that has been read. */
  private readonly ownCriteria = new Map<string, OwnCriteria | 'erased'>();
  private readonly distinctLists = new Map<string, PlannedCriterion[]>();

  constructor(
    private readonly chains: Chains,
    private readonly run: RunDefinition,
    private readonly day: string,
    private readonly texts: AuditedTexts,
  ) {}

  /** Reads the next plan, with its world, and gives its scenarios. */
  async read(planId: string): Promise<AuditedScenario[]> {
    const incomplete = new Damage(`Plan ${planId} is missing or incomplete.`);
    const scenarios: AuditedScenario[] = [];
    const entries: PlanEntry[] = [];
    let header: EventData['PlanFrozen'] | undefined;
    let last: StoredEvent | undefined;
    for await (const event of this.chains.read(planStream('', planId))) {
      last = event;
      if (event.type === 'PlanFrozen' && !header) header = event.data;
      else if (event.type === 'ScenarioFrozen' && header && !header.pageSize)
        scenarios.push({ id: event.data.scenario.id, criteria: this.interned(event.data.scenario.criteria) });
      else if (event.type === 'EventErased' && header && !header.pageSize) scenarios.push(ERASED);
      // Readers find an entry by its position, so each page must start where they look for it.
      else if (event.type === 'ScenariosListed' && header && startsInPlace(header, event, entries.length))
        for (const entry of event.data.entries) entries.push(entry);
      else throw incomplete;
    }
    if (!PLAN_ID.test(planId) || scenarios.length + entries.length !== header?.scenarioCount) throw incomplete;
    if (planId === this.run.planId && headOf(last).hash !== this.run.plan.hash)
      throw new Damage(`Plan ${planId} is not the plan that the run started with.`);

    const { suiteId, criteria, world } = header;
    for (const entry of entries) {
      const shared = entry.shared.flatMap((place) => criteria?.[place] ?? []);
      if (shared.length < entry.shared.length) throw incomplete;
      const own = await this.readOwnCriteria(suiteId, entry, Boolean(world));
      if (own === 'erased') {
        scenarios.push(ERASED);
        continue;
      }
      const filled = onDay({ ...own, criteria: shared.concat(own.criteria) }, this.day);
      const { toolResponses } = filled;
      scenarios.push({ id: entry.scenarioId, criteria: this.interned(filled.criteria), world, toolResponses });
    }
    await this.texts.readOfPlan(world);
    return scenarios;
  }

  private async readOwnCriteria(suiteId: string, entry: PlanEntry, hasWorld: boolean): Promise<OwnCriteria | 'erased'> {
    const stream = scenarioStream('', suiteId, entry);
    const known = this.ownCriteria.get(stream.stream);
    if (known) return known;
    const [event, extra] = await Array.fromAsync(this.chains.read(stream));
    if (!extra && event?.type === 'EventErased') {
      this.ownCriteria.set(stream.stream, 'erased');
      return 'erased';
    }
    if (extra || event?.type !== 'ScenarioStored' || !isContentOf(entry, event))
      throw new Damage(`The scenario \`${entry.scenarioId}\` is missing, or is not the one that its plan names.`);
    const { criteria = [], facts, placeholders } = event.data.scenario;
    const toolResponses = hasWorld || hasOwnState(event.data.scenario) ? event.data.scenario.toolResponses : undefined;
    const own = { criteria: this.interned(criteria), facts, placeholders, toolResponses };
    this.ownCriteria.set(stream.stream, own);
    return own;
  }

  /** Equal lists share one array, which keeps a plan of 100,000 scenarios small. */
  private interned(criteria: PlannedCriterion[]): PlannedCriterion[] {
    const key = JSON.stringify(criteria);
    if (!this.distinctLists.has(key)) this.distinctLists.set(key, criteria);
    return this.distinctLists.get(key)!;
  }
}

const startsInPlace = (
  { pageSize }: EventData['PlanFrozen'],
  { version, data }: StoredEvent<'ScenariosListed'>,
  position: number,
): boolean => Boolean(pageSize && position === (version - 2) * pageSize && data.entries.length <= pageSize);

/** The hash is of the scenario as it was stored, so it is taken from the line, which no upcaster changes. */
function isContentOf({ scenarioId, contentId }: PlanEntry, { line }: StoredEvent): boolean {
  const { scenario } = (JSON.parse(line) as StoredEvent<'ScenarioStored'>).data;
  return scenario.id === scenarioId && contentIdOf(scenario) === contentId;
}

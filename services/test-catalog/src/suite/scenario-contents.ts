import { Injectable } from '@nestjs/common';
import { EventLog } from '@greenroom/backend';
import { idOf, scenarioStream, type Cause, type NewEvent, type StoredEvent, type Stream } from '@greenroom/contracts';
import type { SavedScenario } from '@greenroom/definitions';
import { contentIdOf, readContents } from '@greenroom/queries';
import type { EventCodec } from '@greenroom/service-kit';
import type { FoldedSuiteEvent, ScenarioPart, SuiteEvent, SuiteEventType } from './suite-state.ts';

const WRITES_AT_ONCE = 2000;

interface ContentSource {
  scenarioId: string;
  source: ScenarioPart['source'];
}

/**
 * Keeps each version of a scenario in a stream of its own, named by its hash. The suite's stream and its plans hold only
 * references, so content is stored once, and one scenario's can be removed without breaking their hash chains.
 */
@Injectable()
export class ScenarioContents implements EventCodec<SuiteEventType> {
  constructor(private readonly log: EventLog) {}

  /** Stores those that are not there yet, and gives the content id of each. */
  async store(suite: Stream, scenarios: SavedScenario[], cause: Cause): Promise<string[]> {
    const contentIds = scenarios.map(contentIdOf);
    const firsts = scenarios.map((scenario, index): [Stream, NewEvent] => [
      scenarioStream(suite.tenant, idOf(suite), { scenarioId: scenario.id, contentId: contentIds[index]! }),
      { type: 'ScenarioStored', data: { scenario } },
    ]);
    // In the order of their names, each batch writes few pages of the database's index.
    firsts.sort(([a], [b]) => (a.stream < b.stream ? -1 : 1));
    for (let first = 0; first < firsts.length; first += WRITES_AT_ONCE)
      await this.log.beginAll(firsts.slice(first, first + WRITES_AT_ONCE), cause);
    return contentIds;
  }

  /** The content at each source, in the same order. */
  async read(suite: Stream, sources: ContentSource[]): Promise<SavedScenario[]> {
    const streams = sources.flatMap(({ scenarioId, source: contentId }) =>
      typeof contentId === 'string' ? scenarioStream(suite.tenant, idOf(suite), { scenarioId, contentId }) : [],
    );
    const versions = sources.flatMap(({ source }) => (typeof source === 'number' ? source : []));
    const [stored, inPlace] = await Promise.all([readContents(this.log, streams), this.readInPlace(suite, versions)]);
    let next = 0;
    return sources.map(({ source }) => (typeof source === 'string' ? stored[next++] : inPlace.get(source))!);
  }

  /** Contents are stored first. If the suite's commit then fails, nothing refers to them. */
  async encode(suite: Stream, decided: SuiteEvent[], cause: Cause): Promise<NewEvent[]> {
    const contentIds = await this.store(suite, savedIn(decided), cause);
    let next = 0;
    return decided.map((event) => {
      if (event.type !== 'ScenarioSaved') return event;
      const { scenario, pushed } = event.data;
      return { type: 'ScenarioLinked', data: { scenarioId: scenario.id, contentId: contentIds[next++]!, pushed } };
    });
  }

  async decode(suite: Stream, stored: StoredEvent[], decided?: SuiteEvent[]): Promise<FoldedSuiteEvent[]> {
    const scenarios = decided ? savedIn(decided) : await this.read(suite, linkedIn(stored));
    let next = 0;
    return stored.map((event) => {
      if (event.type !== 'ScenarioLinked') return event as FoldedSuiteEvent;
      const { contentId, pushed } = event.data;
      return { ...event, type: 'ScenarioSaved', data: { scenario: scenarios[next++]!, pushed }, contentId };
    });
  }

  /** The scenarios in the suite's own events of these versions. Neighbouring versions share a read. */
  private async readInPlace(suite: Stream, versions: number[]): Promise<Map<number, SavedScenario>> {
    const ranges: { after: number; limit: number }[] = [];
    for (const version of versions.sort((a, b) => a - b)) {
      const last = ranges.at(-1);
      if (last && last.after + last.limit === version - 1) last.limit++;
      else ranges.push({ after: version - 1, limit: 1 });
    }
    const events = await Promise.all(ranges.map((range) => this.log.read<'ScenarioSaved'>(suite, range)));
    return new Map(events.flat().map(({ version, data }) => [version, data.scenario]));
  }
}

const savedIn = (events: SuiteEvent[]): SavedScenario[] =>
  events.flatMap(({ type, data }) => (type === 'ScenarioSaved' ? data.scenario : []));

const linkedIn = (events: StoredEvent[]): ContentSource[] =>
  events.flatMap(({ type, data }) =>
    type === 'ScenarioLinked' ? { scenarioId: data.scenarioId, source: data.contentId } : [],
  );

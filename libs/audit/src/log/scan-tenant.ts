import { EMPTY, hashOf, type EventLog, type StoredLine } from '@greenroom/backend';
import {
  agentStream,
  attemptStream,
  evaluationStream,
  planStream,
  runIdOf,
  runNumbersStream,
  runStream,
  scenarioStream,
  suiteStream,
  worldTextStream,
  idOf,
  type Head,
  type StoredEvent,
  type Stream,
} from '@greenroom/contracts';
import type { SavedWorld } from '@greenroom/definitions';
import { contentIdOf } from '@greenroom/queries';
import { linked } from '../record/chains.ts';
import { Damage } from '../record/damage.ts';

/** What one part of the store says of a stream: that it is there, and perhaps that it has a certain event. */
export interface Claim extends Stream, Partial<Head> {
  /** Who says so, in words. */
  source: string;
  /** For a head that an audit recorded: the version that the tombstones then had. */
  tombstones?: number;
  /** A crash can also leave this claim untrue. */
  isWeak?: boolean;
}

export interface ScannedStream {
  head: Head;
  begunAt: string;
  /** The first thing that is wrong with its lines. */
  damage?: string;
  /** The hash of each line that stands for an erased event, by version. */
  blanks?: Map<number, string>;
}

export interface Scan {
  streams: Map<string, ScannedStream>;
  claims: Claim[];
  events: number;
}

/** Reads each of a tenant's lines once. It checks the chains, and gathers what the events say of other streams. */
export async function scanTenant(log: EventLog, tenant: string): Promise<Scan> {
  const scan: Scan = { streams: new Map(), claims: [], events: 0 };
  const named = new Set<string>();
  let first: StoredEvent | undefined;
  let before: StoredEvent | undefined;
  for await (const page of log.scan(tenant)) {
    scan.events += page.length;
    for (const stored of page) {
      let found = scan.streams.get(stored.stream);
      if (!found) scan.streams.set(stored.stream, (found = { head: EMPTY, begunAt: '' }));
      if (found.damage) continue;
      try {
        const event = eventIn(tenant, stored);
        found.head = linked(found.head, event);
        if (event.version === 1) found.begunAt = (first = event).time;
        else if (event.commit === before!.commit && (event.actor !== before!.actor || event.time !== before!.time))
          throw new Damage(`Event ${event.version} differs in actor or time from the rest of its commit.`);
        if (event.type === 'EventErased') (found.blanks ??= new Map()).set(event.version, hashOf(event.line));
        for (const claim of claimsOf((before = event), first!)) {
          // Many events name the same stream, and once is enough.
          if (claim.version || named.size < named.add(claim.stream).size) scan.claims.push(claim);
        }
      } catch (error) {
        found.damage = error instanceof Damage ? error.message : `Event ${stored.version} cannot be read.`;
      }
    }
  }
  return scan;
}

/** The line as it is stored: a copy from an export is not unwrapped, and no body is upcast. */
function eventIn(tenant: string, { stream, version, line }: StoredLine): StoredEvent {
  const event = Object.assign(JSON.parse(line) as StoredEvent, { line });
  if (event.tenant !== tenant || event.stream !== stream || event.version !== version)
    throw new Damage(`Event ${event.version} of ${event.stream} is stored in another event's place.`);
  if (event.type === 'ScenarioStored' && !stream.endsWith(`/${contentIdOf(event.data.scenario)}`))
    throw new Damage('The scenario is not the one that its name is the hash of.');
  return event;
}

function claimsOf(event: StoredEvent, first: StoredEvent): Claim[] {
  const { tenant, type, data } = event;
  const source = `event ${event.version} of ${event.stream}`;
  const claim = (stream: Stream, head?: Partial<Head>): Claim => ({ ...stream, ...head, source });
  const ofWorld = (suiteId: string, world?: SavedWorld) =>
    [world?.stateId, world?.codeId].flatMap((id) => (id ? claim(worldTextStream(tenant, suiteId, id)) : []));
  switch (type) {
    case 'SuiteDescribed':
      return [claim(agentStream(tenant, data.agentId)), ...ofWorld(idOf(event), data.world)];
    case 'ScenarioLinked':
      return [claim(scenarioStream(tenant, idOf(event), data))];
    case 'PointSaved':
      return [claim(planStream(tenant, data.point.planId), data.point.plan)];
    case 'ScenariosListed': {
      const { suiteId } = (first as StoredEvent<'PlanFrozen'>).data;
      return data.entries.map((entry) => claim(scenarioStream(tenant, suiteId, entry)));
    }
    case 'RunNumbered':
      // A run takes its number just before it starts.
      return [{ ...claim(runStream(tenant, data.runId), { version: 1 }), isWeak: true }];
    case 'RunStarted': {
      const { suiteId, number, planId, plan } = data.run;
      return [
        claim(planStream(tenant, planId), plan),
        claim(suiteStream(tenant, suiteId)),
        claim(runNumbersStream(tenant, suiteId), { version: number }),
      ];
    }
    case 'AttemptSettled':
      return [
        claim(attemptStream(tenant, data.attemptId), data.seal.attempt),
        claim(evaluationStream(tenant, data.attemptId), data.seal.evaluation),
      ].filter(({ version }) => version);
    case 'AttemptStarted':
    case 'AttemptEvaluated':
      return event.stream.startsWith('chat/') ? [] : [claim(runStream(tenant, runIdOf(event)))];
    case 'UsageRecorded':
      return data.runId ? [claim(runStream(tenant, data.runId), { version: data.runVersion })] : [];
    case 'HeadsRecorded':
      return data.heads.map((head) => ({
        tenant,
        ...head,
        source: `the audit of ${event.time}`,
        tombstones: data.tombstones,
      }));
    default:
      return [];
  }
}

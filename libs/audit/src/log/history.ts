// Who did what. It is read from the log itself, so an audit covers it, and it has no copy for an erasure to miss.
import type { EventLog } from '@greenroom/backend';
import {
  DEFAULT_PAGE_SIZE,
  exportsStream,
  idOf,
  OPERATOR_TENANT,
  tenantStream,
  TOMBSTONES,
  type HistoryEntry,
  type HistoryQuery,
  type Page,
  type StoredEvent,
  type Stream,
} from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import type { JsonObject } from '@greenroom/json';

const FIRST_READ = 16;
const LARGEST_READ = 500;

/** An entry, and what it sorts by: its time, and then its place in the log. */
interface Placed {
  place: string;
  entry: HistoryEntry;
}

/** One page of a tenant's history, newest first. Agents and suites come without their names. */
export async function readHistory(log: EventLog, tenant: string, query: HistoryQuery): Promise<Page<HistoryEntry>> {
  const { cursor, limit = DEFAULT_PAGE_SIZE } = query;
  const before = cursor === undefined ? undefined : Buffer.from(cursor, 'base64url').toString();
  if (before !== undefined && !/^\S+Z /.test(before))
    throw new Refusal('invalid', "Give a page's `next` as the cursor.");
  const from = timeOf(query.from, 'T00:00Z') ?? '';
  const to = [timeOf(query.to, 'T23:59:59.999Z'), before?.split(' ')[0]].filter((time) => time !== undefined).sort()[0];

  let found: Placed[] = [];
  for await (const stream of sourcesOf(log, tenant)) {
    const more: Placed[] = [];
    for await (const commit of commitsBack(log, stream, found[limit]?.entry.time ?? from, to)) {
      const { time, version } = commit[0]!;
      const place = `${time} ${stream.stream} ${String(version).padStart(9, '0')}`;
      const entry = entryOf(tenant, commit);
      if (entry && (!before || place < before) && more.push({ place, entry }) > limit) break;
    }
    found = [...found, ...more].sort((a, b) => (a.place < b.place ? 1 : -1)).slice(0, limit + 1);
  }

  const names = await namesOfKeys(log, tenant);
  const items = found.slice(0, limit).map(({ entry }) => ({
    ...entry,
    actorName: entry.actor.startsWith('key:') ? names.get(entry.actor.slice('key:'.length)) : undefined,
    name: entry.kind === 'key' ? names.get(entry.subject) : entry.name,
  }));
  return { items, next: found[limit] && Buffer.from(found[limit - 1]!.place).toString('base64url') };
}

function timeOf(given: string | undefined, inDay: string): string | undefined {
  if (given === undefined) return undefined;
  const day = given.slice(0, 10);
  const time = new Date(given === day ? day + inDay : given).toJSON() as string | null;
  // A date such as 30 February would roll over into the next month.
  if (time && (new Date(day).toJSON() as string | null)?.startsWith(day)) return time;
  throw new Refusal('invalid', `There is no such date as ${given}.`);
}

/** The tombstones of all tenants come last, when the page's oldest entry already bounds how far back to read. */
async function* sourcesOf(log: EventLog, tenant: string): AsyncGenerator<Stream> {
  yield* [tenantStream(tenant), exportsStream(tenant)];
  for (const prefix of ['agent/', 'suite/', 'point/']) yield* log.allStreams(tenant, prefix);
  yield TOMBSTONES;
}

/** A stream's commits between two times, newest first. */
async function* commitsBack(log: EventLog, stream: Stream, from: string, to?: string): AsyncGenerator<StoredEvent[]> {
  const last = await log.last(stream);
  if (!last || last.time < from) return;
  let end = to === undefined || last.time <= to ? last.version : await lastVersionAt(log, last, to);
  let commit: StoredEvent[] = [];
  for (let size = FIRST_READ; end > 0; size = Math.min(size * 2, LARGEST_READ)) {
    const limit = Math.min(size, end);
    end -= limit;
    for (const event of (await log.read(stream, { after: end, limit })).toReversed()) {
      if (commit[0] && commit[0].commit !== event.commit) {
        yield commit;
        commit = [];
      }
      if (event.time < from) return;
      // A push can have 100,000 events, and one of each type says enough.
      if (!commit.some((held) => actionOf(held) === actionOf(event))) commit.push(event);
    }
  }
  if (commit.length) yield commit;
}

async function lastVersionAt(log: EventLog, last: StoredEvent, time: string): Promise<number> {
  let [low, high] = [0, last.version];
  while (high - low > 1) {
    const middle = (low + high) >>> 1;
    const [event] = await log.read(last, { after: middle - 1, limit: 1 });
    if (event && event.time <= time) low = middle;
    else high = middle;
  }
  return low;
}

/** A step of a push or an erasure that another entry stands for. */
const UNSHOWN = new Set(['DraftPinned', 'DraftProposed', 'ScenarioErased', 'SuiteErased', 'AgentErased']);
const SHOWN_AS: Record<string, string> = { ScenarioLinked: 'ScenarioSaved', DraftAdopted: 'AgentDrafted' };

function actionOf({ type, data }: StoredEvent): string {
  const original = type === 'EventErased' ? data.type : type;
  return SHOWN_AS[original] ?? original;
}

function entryOf(tenant: string, newestFirst: StoredEvent[]): HistoryEntry | undefined {
  const events = newestFirst.toReversed().filter((event) => !UNSHOWN.has(actionOf(event)));
  const [first] = events;
  if (!first || !concerns(tenant, first)) return undefined;
  return { time: first.time, actor: first.actor, actions: events.map(actionOf), ...subjectOf(first) };
}

function concerns(tenant: string, event: StoredEvent): boolean {
  if (event.type === 'RunErased') return event.data.tenant === tenant;
  if (event.type === 'ContentErased') return event.data.tenantId === tenant;
  // A tenant's erasure and a key's rotation are the operator's to see.
  return event.stream !== TOMBSTONES.stream || tenant === OPERATOR_TENANT;
}

function subjectOf(
  event: StoredEvent,
): Pick<HistoryEntry, 'kind' | 'subject' | 'name' | 'details'> & { actions?: string[] } {
  const { type, data, tenant, stream } = event;
  switch (type) {
    case 'KeyCreated':
      return { kind: 'key', subject: data.keyId, details: { role: data.role } };
    case 'KeyRevoked':
      return { kind: 'key', subject: data.keyId };
    case 'WebhookCreated':
    case 'WebhookDisabled':
    case 'WebhookRemoved':
      return { kind: 'webhook', subject: data.webhookId };
    case 'TenantCreated':
      return { kind: 'tenant', subject: tenant, name: data.name };
    case 'TenantLimited':
      return { kind: 'tenant', subject: tenant, details: data.limits as JsonObject };
    case 'TenantConfigured': {
      const details = { ...data.settings, ...(data.endsRetention && { retentionDays: null }) } as JsonObject;
      return { kind: 'tenant', subject: tenant, details };
    }
    case 'TenantRenamed':
      return { kind: 'tenant', subject: tenant, details: { name: data.name } };
    case 'TenantErased':
      return { kind: 'tenant', subject: data.tenant };
    case 'RunExported':
    case 'RunErased':
      return { kind: 'run', subject: data.runId };
    case 'SigningKeyRotated':
      return { kind: 'signing-key', subject: data.formerKey, details: { reason: data.reason } };
    case 'ContentErased': {
      const { kind, ...ids } = data.subject;
      const subject = (ids as Record<string, string>)[`${kind}Id`]!;
      return { kind, subject, details: ids, actions: [`${kind[0]!.toUpperCase()}${kind.slice(1)}Erased`] };
    }
    default:
      return { kind: stream.startsWith('point/') ? 'suite' : stream.split('/')[0]!, subject: idOf(event) };
  }
}

/** Every key that the tenant or the operator has ever had. */
async function namesOfKeys(log: EventLog, tenant: string): Promise<Map<string, string>> {
  const names = new Map<string, string>();
  for (const owner of new Set([OPERATOR_TENANT, tenant])) {
    for await (const page of log.pages(tenantStream(owner)))
      for (const { type, data } of page) if (type === 'KeyCreated') names.set(data.keyId, data.name);
  }
  return names;
}

import type { Agent, ReplyPaths } from '@greenroom/definitions';
import { isObject, keysOf, type Json } from '@greenroom/json';
import { gap } from '../acts.ts';
import type { Act, AttemptEvent } from '../connector.ts';
import { isBlank, named } from '../service/leftovers.ts';

const REPORTS = {
  handoffs: { field: 'handoff', act: 'handoff', event: 'HandedOff' },
  routing: { field: 'specialist', act: 'route', event: 'SpecialistChosen' },
} as const;
type Kind = keyof typeof REPORTS;

/** Keys that say nothing by themselves, as in `transfer.type`. */
const GENERIC = /^(type|kind|name|id|status|value|\*|\d+)$/;

const bare = (key: string) => key.toLowerCase().replace(/[_-]/g, '');

const isSet = (value: Json): boolean => typeof value !== 'number' && !isBlank(value);

/**
 * A path that is well formed but wrong matches nothing, just as when nothing happened. The mistake shows when a reply
 * holds the promised report somewhere else.
 */
export class MisplacedReports {
  private readonly sought: { kind: Kind; path?: string; keys: string[]; foundAt?: string }[];

  constructor(
    private readonly agent: Agent,
    paths: ReplyPaths,
  ) {
    this.sought = (Object.keys(REPORTS) as Kind[])
      .filter((kind) => agent.reports?.includes(kind))
      .map((kind) => {
        const { field } = REPORTS[kind];
        const ownKey = keysOf(paths[field]?.replace(/\[\s*\?.*\]|['"]/g, '') ?? '').findLast(
          (key) => !GENERIC.test(key),
        );
        return { kind, path: paths[field], keys: [field, bare(ownKey ?? field)] };
      });
  }

  /** `finds` says whether a path finds anything in the part. */
  search(part: Json, finds: (path: string) => boolean): void {
    for (const report of this.sought) {
      const isAnswered = report.path && finds(report.path);
      if (!isAnswered) report.foundAt ??= this.pathTo(report.keys, part, '');
    }
  }

  gaps(acts: Act[], history: readonly AttemptEvent[]): Act[] {
    return this.sought.flatMap(({ kind, path, foundAt }) => {
      const { field, act, event } = REPORTS[kind];
      if (!foundAt || acts.some((one) => one.kind === act)) return [];
      const turn = history.slice(
        Math.max(
          0,
          history.findLastIndex(({ type }) => type === 'CustomerSpoke'),
        ),
      );
      if (turn.some(({ type }) => type === event)) return [];
      const read = path ? `at \`${path}\`` : 'nowhere';
      const message = `A reply seems to hold its ${field} at ${named(foundAt)}, but that is read ${read}. Set \`reply.${field}\` to the right path, or add the field to the agent's \`ignore\`.`;
      return gap('unread', message, [kind]);
    });
  }

  private pathTo(keys: string[], value: Json, path: string, isInside = false): string | undefined {
    if (typeof value !== 'object' || value === null) return isInside && isSet(value) ? path : undefined;
    for (const [key, inner] of Object.entries(value)) {
      if (this.agent.ignore?.includes(key)) continue;
      const next = isObject(value) ? `${path && `${path}.`}${key}` : `${path}[*]`;
      const found = this.pathTo(keys, inner, next, keys.includes(bare(key)) || (isInside && GENERIC.test(key)));
      if (found) return found;
    }
    return undefined;
  }
}

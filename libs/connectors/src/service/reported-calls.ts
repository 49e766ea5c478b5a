// Tool calls that an agent says it ran itself, in a reply or in a report.
import type { AgentReport, ToolCall } from '@greenroom/contracts';
import type { Agent } from '@greenroom/definitions';
import { asText, isObject, type Json } from '@greenroom/json';
import { reported } from '../acts.ts';
import type { Act, AttemptEvent } from '../connector.ts';
import { actsOfCall, callsIn, unrecorded, type SeenCall } from './seen-calls.ts';

export type CallFields = Partial<Record<'id' | 'input' | 'output' | 'error', Json>> & { name: string };

/** A flag such as MCP's `isError` says that the output is the error. */
export function resultOf({ output, error }: Omit<CallFields, 'name'>): NonNullable<SeenCall['result']> {
  if (!error) return output === undefined ? {} : { output };
  if (error === true) return { error: asText(output ?? 'The tool failed.') };
  return { error: isObject(error) && typeof error.message === 'string' ? error.message : asText(error) };
}

/** Inputs that are left out are unknown, and not empty: they may be under another name. */
export const ranCall = ({ id, name, input = null, ...result }: CallFields): SeenCall => ({
  id: asText(id ?? ''),
  name,
  arguments: asText(input),
  result: resultOf(result),
});

/** Reads one conversation's reports. A call that Greenroom answered in the same turn may be listed, and counts once. */
export class ReportReader {
  private readonly ids = new Set<string>();
  /** Each answered call accounts for one reported call, across reports. */
  private readonly accountedFor = new Set<ToolCall>();

  constructor(private readonly agent: Agent) {}

  actsOf(report: AgentReport, history: readonly AttemptEvent[]): Act[] {
    const acts = reported(report);
    if (!report.toolCalls?.length) return acts;
    // The gateway gives each call an id, and sends a report again if it may have been lost.
    const calls = report.toolCalls.map(ranCall).filter(({ id }) => this.ids.size < this.ids.add(id).size);
    const turn = history.slice(history.findLastIndex(({ type }) => type === 'CustomerSpoke') + 1);
    const recorded = callsIn(turn);
    const recordedIds = new Set(recorded.map(({ id }) => id));
    const answered = recorded.filter((call) => call.origin !== 'observed' && !this.accountedFor.has(call));
    const left = new Set(answered);
    const fresh = calls.filter(({ id }) => !recordedIds.has(id));
    const ran = unrecorded(fresh, left).flatMap((call) => actsOfCall(call, this.agent));
    for (const call of answered) if (!left.has(call)) this.accountedFor.add(call);
    // A handoff ends the turn, so it stays last.
    return [...acts.filter(({ kind }) => kind !== 'handoff'), ...ran, ...acts.filter(({ kind }) => kind === 'handoff')];
  }
}

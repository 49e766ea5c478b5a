// Whether a turn's trace is whole. OTLP never says that a trace has ended, and a span is sent only once it has ended,
// so children come before their parents. A lost child leaves no hole in the tree, and must be noticed by other means.
import type { AgentSpan } from '@greenroom/contracts';
import type { TurnTrace } from './turn-trace.ts';

/** These libraries trace every call to a model, so a turn of theirs with none has lost some spans. */
const TRACES_MODELS = /^(ai|gen_ai|open(inference|telemetry)\.instrumentation\.(langchain|openai_agents))$/;

const NO_ROOT =
  "The span of the agent's own request never arrived. Export it too, and have any proxy pass `traceparent` on unchanged.";
const NO_PARENT =
  'A span arrived without its parent, so others may be missing too. Export every span, with no filter or sampling.';
const ONLY_PLUMBING =
  "A turn's trace has no span of an agent, a model or a tool. Add your framework's GenAI or OpenInference instrumentation.";
const NO_MODEL =
  "A turn's trace has no span of a model, so a batch may have been lost. See the log of the agent's exporter.";
const ONLY_MODELS =
  "The traces show calls to a model, but not whether tools ran. Add your framework's instrumentation, or capture the model's messages.";
const UNREADABLE =
  'A span that may be a tool call has no name, or has lost attributes. Name it, or raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT.';
const NO_TOOL = "A model stopped to call tools, but no tool's span arrived. Trace the agent's tools too.";

const unseenCall = (name: string) =>
  `A model asked for \`${name}\`, but no span shows that it ran, so spans may be missing. If it never has one, as a tool for structured output does not, list it in the agent's \`ignore\`.`;

const isModel = ({ kind }: AgentSpan) => kind === 'model';

/** What a conversation's spans together show of how the agent is instrumented. */
export interface Coverage {
  tracesModels: boolean;
  tracesTools: boolean;
}

export const coverageOf = (spans: readonly AgentSpan[]): Coverage => ({
  tracesModels: spans.some((span) => isModel(span) || TRACES_MODELS.test(span.scope ?? '')),
  tracesTools: spans.some(({ kind }) => kind === 'tool' || kind === 'agent' || kind === 'step'),
});

/** Whether the model that gave the turn's answer was shown its calls, so that the loss of one would be noticed. */
export function listsItsCalls({ spans }: TurnTrace): boolean {
  const last = spans.findLast(isModel);
  return last?.recalls !== undefined && !last.asks?.length;
}

/** What is missing from the tree of spans. `parentIds` are those that the turn's requests carried. */
export function holeIn({ spans }: TurnTrace, parentIds: string[]): string | undefined {
  const parents = new Set(spans.map(({ parent }) => parent));
  const ids = new Set([...parentIds, ...spans.map(({ id }) => id)]);
  if (!parentIds.every((id) => parents.has(id))) return NO_ROOT;
  return parents.values().some((id) => id && !ids.has(id)) ? NO_PARENT : undefined;
}

/** A sign of a call whose name is unknown. It counts even in a turn that broke off, where a new attempt would hide it. */
export function namelessCallIn({ spans }: TurnTrace): string | undefined {
  if (spans.some(({ kind }) => kind === 'unreadable')) return UNREADABLE;
  const wanting = spans.findLast(({ wantsTools }) => wantsTools);
  if (!wanting || spans.some(({ asks }) => asks?.length)) return undefined;
  const ranTool = spans.some(({ kind, start }) => (kind === 'tool' || kind === 'handoff') && start! >= wanting.start!);
  return ranTool ? undefined : NO_TOOL;
}

/** Why a trace with no hole still may not show all that the agent did, and what to do about it. */
export function doubtAbout(trace: TurnTrace, coverage: Coverage): string | undefined {
  const { spans, unseen } = trace;
  const doubt = unseen[0] ? unseenCall(unseen[0].name) : namelessCallIn(trace);
  if (doubt) return doubt;
  if (!spans.some(({ kind }) => kind)) return ONLY_PLUMBING;
  const models = spans.filter(isModel);
  if (!models.length) return coverage.tracesModels ? NO_MODEL : coverage.tracesTools ? undefined : ONLY_PLUMBING;
  const isBare = models.some(({ asks, wantsTools }) => !asks && wantsTools === undefined);
  return isBare && !coverage.tracesTools ? ONLY_MODELS : undefined;
}

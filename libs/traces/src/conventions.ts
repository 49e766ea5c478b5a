// Reads a span by the OpenTelemetry GenAI, OpenInference and AI SDK conventions.
import type { AgentSpan } from '@greenroom/contracts';
import { asText, isObject, type Json } from '@greenroom/json';
import { itemsOf, kept, nameIn, objectsIn, parsed, valueOf } from './attributes.ts';
import { modelFacts } from './model-spans.ts';
import type { OtlpSpan } from './otlp.ts';

type Facts = Partial<AgentSpan>;

const MODEL_OPERATIONS = /^(chat|text_completion|generate_content|ai\.(generate|stream)(Text|Object)\.do\w+)$/;
const FRAMEWORK_OPERATIONS = /^(invoke_agent|invoke_workflow|agent_step|ai\.(generate|stream)(Text|Object))$/;
/** The nodes of which LangGraph's prebuilt agents and their middleware are made. */
const PREBUILT_NODES = /^(__\w+__|agent|model|tools|(pre|post)_model_hook|.*\.(before|after)_(model|agent))$/;
/** The start of JSON that did not parse, so it was cut at a limit, or of a value as Python prints it. */
const BROKEN_JSON = /^\s*(\[\s*)*(\{\s*["']|\[\s*["'])/;
const MAX_PASSAGES = 100;

/** LangChain records a tool's response inside its `ToolMessage`, which a `Command` may hold in turn. */
function toolMessageIn(output: Json | undefined) {
  const messages = isObject(output) && isObject(output.update) ? objectsIn(output.update.messages) : [output];
  const message = messages.filter(isObject).findLast(({ type }) => type === 'tool');
  const fields = isObject(message?.data) ? message.data : message;
  return fields?.tool_call_id === undefined ? undefined : fields;
}

function toolFacts(span: OtlpSpan, name: string): Facts {
  const given = parsed(valueOf(span, 'gen_ai.tool.call.result', 'ai.toolCall.result', 'output.value'));
  const input = valueOf(span, 'gen_ai.tool.call.arguments', 'ai.toolCall.args', 'input.value');
  const message = toolMessageIn(given);
  const response = message ? parsed(message.content) : given;
  const output = typeof response === 'string' && BROKEN_JSON.test(response) ? undefined : kept(response);
  const failure = span.error ?? nameIn(valueOf(span, 'error.type'));
  const error = message?.status === 'error' ? asText(response ?? '') : failure;
  const isLost = output === undefined && response !== undefined;
  return {
    kind: 'tool',
    name,
    callId: nameIn(valueOf(span, 'gen_ai.tool.call.id', 'ai.toolCall.id', 'tool.id') ?? message?.tool_call_id),
    // For LangChain, OpenInference leaves out empty inputs, and marks those that it hides.
    input: input === undefined && message && !span.droppedAttributes ? {} : kept(parsed(input)),
    ...(error === undefined ? { output, lacksOutput: isLost || undefined } : { error: kept(error) || 'It failed.' }),
  };
}

function passagesOf(span: OtlpSpan): AgentSpan['passages'] {
  const source = nameIn(valueOf(span, 'gen_ai.data_source.id')) ?? nameIn(span.name) ?? 'knowledge';
  const documents = [
    ...itemsOf(span, 'retrieval.documents').map((item) => valueOf(span, `${item}document.content`)),
    ...objectsIn(parsed(valueOf(span, 'gen_ai.retrieval.documents'))).map((one) => one.content ?? one),
  ];
  const texts = documents.slice(0, MAX_PASSAGES).flatMap((document) => {
    const text = kept(document);
    return text ? asText(text) : [];
  });
  return texts.length ? texts.map((text) => ({ source, text })) : undefined;
}

/** A LangGraph node, or an agent that LangChain was given a name for. */
function isGraphAgent(span: OtlpSpan): boolean {
  if (PREBUILT_NODES.test(span.name)) return false;
  const metadata = parsed(valueOf(span, 'metadata'));
  return isObject(metadata) && [metadata.langgraph_node, metadata.lc_agent_name].includes(span.name);
}

const after = (prefix: string, { name }: OtlpSpan) =>
  name.startsWith(prefix) ? nameIn(name.slice(prefix.length)) : undefined;

function factsOf(span: OtlpSpan): Facts | undefined {
  const named = (...keys: string[]) => nameIn(valueOf(span, ...keys));
  const operation = named('gen_ai.operation.name', 'ai.operationId') ?? '';
  const kind = named('openinference.span.kind')?.toUpperCase();

  const handoff = named('gen_ai.handoff.to_agent') ?? (kind === 'TOOL' ? after('handoff to ', span) : undefined);
  if (handoff) return { kind: 'handoff', name: handoff };

  // The name decides before the kind: OpenInference calls any LangChain run with "agent" in its name an AGENT.
  const isTool = kind === 'TOOL' || operation === 'execute_tool' || operation === 'ai.toolCall';
  const tool =
    named('gen_ai.tool.name', 'ai.toolCall.name', 'tool.name') ??
    after('execute_tool ', span) ??
    (kind === 'TOOL' ? nameIn(span.name) : undefined);
  const isRetrieval = kind === 'RETRIEVER' || operation === 'retrieval';
  const passages = isRetrieval ? passagesOf(span) : undefined;
  if (kind === 'LLM' || MODEL_OPERATIONS.test(operation)) return modelFacts(span);
  if (tool) return { ...toolFacts(span, tool), passages };
  if (isTool) return { kind: 'unreadable' };
  if (isRetrieval) return { kind: 'retrieval', passages };
  if (span.attributes.keys().some((key) => /^llm\.(output_messages|token_count)\./.test(key))) return modelFacts(span);

  if (kind === 'AGENT' || kind === 'CHAIN' || FRAMEWORK_OPERATIONS.test(operation)) {
    const agent =
      (operation === 'invoke_agent' ? named('gen_ai.agent.name') : undefined) ??
      (kind === 'AGENT' ? named('agent.name', 'graph.node.id') : undefined) ??
      (isGraphAgent(span) ? nameIn(span.name) : undefined);
    return agent
      ? { kind: 'agent', name: agent }
      : { kind: 'step', name: named('ai.telemetry.functionId') ?? after('invoke_agent ', span) ?? nameIn(span.name) };
  }
  return span.droppedAttributes && !kind && !operation ? { kind: 'unreadable' } : undefined;
}

export function agentSpanOf(span: OtlpSpan, turn: number): AgentSpan {
  const { id, parent, start, end } = span;
  if (!/^[\da-f]{16}$/.test(id) || !/^([\da-f]{16})?$/.test(parent ?? ''))
    throw new RangeError('a span id is not 8 bytes long');
  const facts = factsOf(span);
  return { turn, id, parent, ...(facts && { scope: nameIn(span.scope), start, end, ...facts }) };
}

// An agent whose calls show only in its traces, and an exporter that makes the worst of them.
import { setTimeout } from 'node:timers/promises';
import { exportSpans, TurnSpans, type TestSpan } from '@greenroom/testing';
import type { Case } from './cases.ts';
import { HANDOFF_TOOL, type Asked, type Call, type Content } from './protocols.ts';

const LATE_MS = 300;
const HAND_OFF: Call = { name: HANDOFF_TOOL, input: {} };

const without = (span: TestSpan, key: RegExp): TestSpan => ({
  ...span,
  name: 'span',
  attributes: span.attributes.filter((attribute) => !key.test(attribute.key)),
});

/** The turn's batches, in the order in which they arrive. */
function batchesOf(spans: TurnSpans, calls: Call[], played?: Case): TestSpan[][] {
  const { outer, server } = spans;
  const loop = spans.loop(...calls.map((call, index) => ({ ...call, id: `call-${index}` })));
  // The agent's own code may call a tool, of which no model then knows.
  const unasked = () => calls.map((call) => spans.tool(call));
  const oneOf = (...ways: TestSpan[][][]) => ways[played!.variant % ways.length]!;
  switch (played?.delivery) {
    case 'split':
      return [...loop, ...outer].reverse().map((span) => [span]);
    case 'duplicated':
      return [loop, [...loop, ...outer], unasked().map((span) => ({ ...span, scope: 'second' }))];
    case 'late':
      return [[spans.model(), ...outer], unasked()];
    case 'cut':
      return oneOf([], [[server]], [outer], [[loop.at(-1)!, ...outer]], [[spans.model(), spans.agent]]);
    case 'tucked': {
      const lacking = (key: RegExp) => [[spans.model(), ...unasked().map((span) => without(span, key)), ...outer]];
      const dropped = unasked().map((span) => ({ ...without(span, /./), droppedAttributesCount: 4 }));
      return oneOf(lacking(/arguments/), lacking(/tool\.name/), [[spans.model(), ...dropped, ...outer]]);
    }
    default:
      return [[...loop, ...outer]];
  }
}

/** Exports the content's steps as spans, and gives what is left for the reply. `played` says how they are delivered. */
export async function traceTurn(asked: Asked, content: Content, played?: Case): Promise<Content> {
  const { pieces, calls, handoff, tucked = {} } = content;
  const made = [...calls, ...('call' in tucked ? [tucked.call as Call] : [])];
  if (handoff || 'handoff' in tucked) made.push(HAND_OFF);
  const batches = batchesOf(new TurnSpans(asked.traceparent!), made, played);
  const send = (batch: TestSpan[]) => exportSpans(asked.tools!.url, batch);
  if (played?.delivery === 'late') {
    const last = batches.pop()!;
    // The run may be over by then, which an exporter takes in its stride.
    void setTimeout(LATE_MS).then(() => send(last).catch(() => {}));
  }
  for (const batch of batches) await send(batch);
  return { pieces, calls: [] };
}

import { EventType } from '@ag-ui/client';
import { countValues, isObject, parsePartial, type Json, type JsonObject } from '@greenroom/json';
import { CallError, excerpt, type Redactor } from '@greenroom/models';
import type { OutboundResponse } from '@greenroom/outbound';
import { DONE, isEventStream, parseJson, readEvents, unparsable } from '../service/bodies.ts';

/** The SDK parses all its events before it applies the first, so their sum is bounded and not only each one. */
const MAX_RUN_VALUES = 500_000;

/** The SDK would only drop the others, with a warning on the console. */
const FOR_SDK = new Set<string>(
  Object.values(EventType).filter((type) => type !== EventType.RAW && type !== EventType.CUSTOM),
);

export interface RunStream {
  /** The events that the SDK needs to check the run, and to build its messages and state. */
  forSdk: string;
  failure?: CallError;
}

/** Hands each event of a run to `onEvent`, even when the stream is broken. */
export function readRunStream(
  response: OutboundResponse,
  redactor: Redactor,
  onEvent: (event: JsonObject, rawEvent?: Json) => void,
): RunStream {
  // The SDK would read any other answer, such as a web page, as a stream without events.
  if (!isEventStream(response)) {
    const message = `The reply is not valid AG-UI, since it is not an event stream: ${excerpt(response.text, redactor)}`;
    return { forSdk: '', failure: new CallError('misbehaviour', message) };
  }
  const { events, ...stream } = readEvents(response.text);
  const kept: string[] = [];
  let stateAt: number[] = [];
  for (const { data } of events) {
    if (data === DONE) continue;
    const whole = parseJson(data);
    if (!isObject(whole) || typeof whole.type !== 'string') stream.failure ??= unparsable(data, redactor);
    const value = whole ?? parsePartial(data);
    if (!isObject(value)) continue;
    const { rawEvent, ...event } = value;
    onEvent(event, rawEvent);
    if (event.type === 'STATE_SNAPSHOT') {
      // Only the last snapshot, and the changes after it, make the state.
      for (const index of stateAt) kept[index] = '';
      stateAt = [];
    }
    if (event.type === 'STATE_SNAPSHOT' || event.type === 'STATE_DELTA') stateAt.push(kept.length);
    if (FOR_SDK.has(event.type as string)) kept.push(`data: ${JSON.stringify(event)}\n\n`);
  }
  const forSdk = kept.join('');
  if (forSdk.length > MAX_RUN_VALUES && countValues(forSdk, MAX_RUN_VALUES) > MAX_RUN_VALUES)
    stream.failure ??= new CallError('misbehaviour', `Its run holds more than ${MAX_RUN_VALUES} JSON values.`);
  return { ...stream, forSdk };
}

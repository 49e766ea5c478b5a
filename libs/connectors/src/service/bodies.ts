import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { JsonTooLarge, parseBounded, type Json } from '@greenroom/json';
import { CallError, excerpt, type Redactor } from '@greenroom/models';
import type { OutboundRequest, OutboundResponse } from '@greenroom/outbound';

const MAX_EVENTS = 100_000;

export function parseJson(text: string): Json | undefined {
  try {
    return parseBounded(text);
  } catch {
    return undefined;
  }
}

/** Why `parseJson` gives nothing for this text. */
export function unparsable(text: string, redactor: Redactor): CallError {
  try {
    parseBounded(text);
  } catch (error) {
    if (error instanceof JsonTooLarge) return new CallError('misbehaviour', `The reply ${error.message}.`);
  }
  return new CallError('misbehaviour', `The reply is not JSON: "${excerpt(text, redactor)}".`);
}

export const isEventStream = ({ headers }: Pick<OutboundResponse, 'headers'>): boolean =>
  /^text\/event-stream/i.test(String(headers['content-type']));

/** The last event of many APIs' streams. */
export const DONE = '[DONE]';

export const cutStream = () => new CallError('transient', 'Its stream ended before the reply was complete.');

/** Stops reading a stream at its closing event, since some servers keep the connection open after it. */
export const untilEvent =
  (newTest: () => (event: EventSourceMessage) => boolean): OutboundRequest['until'] =>
  (_, headers) => {
    if (!isEventStream({ headers })) return undefined;
    const isLast = newTest();
    let hasEnded = false;
    const parser = createParser({ onEvent: (event) => (hasEnded ||= isLast(event)) });
    return (piece) => {
      parser.feed(piece);
      return hasEnded;
    };
  };

export interface EventStream {
  events: EventSourceMessage[];
  /** Why these are not all its events. After a cut, the last may be half of one. */
  failure?: CallError;
}

/**
 * The events of a stream that has ended. Many servers leave out the last blank line, but half an event is a cut.
 * `lastData` is the data of a closing event that is not JSON.
 */
export function readEvents(stream: string, lastData = DONE): EventStream {
  const events: EventSourceMessage[] = [];
  const parser = createParser({ onEvent: (event) => events.length <= MAX_EVENTS && events.push(event) });
  parser.feed(stream);
  if (events.length > MAX_EVENTS)
    return { events, failure: new CallError('misbehaviour', `Its stream has more than ${MAX_EVENTS} events.`) };
  const complete = events.length;
  parser.feed('\n\n');
  const last = events[complete]?.data;
  const isWhole =
    last === undefined ||
    /[\r\n]$/.test(stream) ||
    [DONE, lastData].includes(last) ||
    typeof parseJson(last) === 'object';
  return { events, failure: isWhole ? undefined : cutStream() };
}

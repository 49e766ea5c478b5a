import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { MAX_DEPTH, nestsWithin, parseExactly, type Json } from '@greenroom/json';
import { CallError } from '@greenroom/models';
import type { OutboundResponse } from '@greenroom/outbound';

export function parseJson(text: string): Json | undefined {
  try {
    const value = parseExactly(text) as Json;
    return nestsWithin(value, MAX_DEPTH) ? value : undefined;
  } catch {
    return undefined;
  }
}

export const isEventStream = ({ headers }: OutboundResponse): boolean =>
  /^text\/event-stream/i.test(String(headers['content-type']));

/** The last event of many APIs' streams. */
export const DONE = '[DONE]';

export const endsInDone = (response: OutboundResponse): boolean =>
  isEventStream(response) && /^data: ?\[DONE\]$/m.test(response.text);

export const cutStream = () => new CallError('transient', 'Its stream ended before the reply was complete.');

/** The events of a stream that has ended. Many servers leave out the last blank line, but half an event is a cut. */
export function eventsIn(stream: string): EventSourceMessage[] {
  const events: EventSourceMessage[] = [];
  const parser = createParser({ onEvent: (event) => events.push(event) });
  parser.feed(stream);
  const complete = events.length;
  parser.feed('\n\n');
  const last = events[complete]?.data;
  if (last !== undefined && !/[\r\n]$/.test(stream) && last !== DONE && typeof parseJson(last) !== 'object') {
    throw cutStream();
  }
  return events;
}

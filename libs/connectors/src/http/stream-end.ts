// How an event stream is known to be complete: by its closing event if it has one, and else by the end that HTTP marks.
import type { EventSourceMessage } from 'eventsource-parser';
import { isEventTest, PathError, PathFinder } from '@greenroom/json-path';
import type { OutboundRequest, OutboundResponse } from '@greenroom/outbound';
import { gap } from '../acts.ts';
import { cutStream, DONE, parseJson, untilEvent } from '../service/bodies.ts';
import { kindOf } from '../service/leftovers.ts';

const USUAL_LAST_EVENTS = ['done', 'end'];
const NO_END =
  "The agent's stream has no closing event and ends only by closing the connection, so a cut would look the same. End it with `data: [DONE]`, or name its closing event in `reply.lastEvent`.";

/** Makes the test for one reply's closing event: by its name, its data, the type in its data, or a filter. */
export function closingTest(lastEvent: string): (event: EventSourceMessage) => boolean {
  if (!isEventTest(lastEvent)) {
    return ({ event = 'message', data }) =>
      event === lastEvent ||
      data === lastEvent ||
      (event === 'message' && data.includes(lastEvent) && kindOf(parseJson(data)) === lastEvent);
  }
  const finder = new PathFinder();
  return ({ data }) => {
    finder.allowFor(data);
    try {
      return finder.find(parseJson(data) ?? null, lastEvent, true).length > 0;
    } catch (error) {
      // The reply is then not known to be complete, and counts as cut.
      if (error instanceof PathError) return false;
      throw error;
    }
  };
}

export const untilLastEvent = (lastEvent = DONE): OutboundRequest['until'] => untilEvent(() => closingTest(lastEvent));

export function streamEndOf(
  events: EventSourceMessage[],
  { mayBeCut }: OutboundResponse,
  lastEvent: string | undefined,
  expectsDone = false,
) {
  const has = (name: string) => events.some(closingTest(name));
  const endsInDone = has(DONE);
  const isClosed = lastEvent ? has(lastEvent) : endsInDone;
  const isCut = !events.length || (!isClosed && (lastEvent !== undefined || expectsDone));
  const isInDoubt = mayBeCut && !isClosed && !isCut && !USUAL_LAST_EVENTS.includes(events.at(-1)?.event ?? '');
  return {
    endsInDone,
    failure: isCut ? cutStream() : undefined,
    gaps: isInDoubt ? [gap('cut', NO_END)] : [],
    /** An event that only says that the stream has ended. */
    isMarker: ({ data }: EventSourceMessage) => data === DONE || data === lastEvent,
  };
}

import { createParser } from 'eventsource-parser';
import {
  countValues,
  isObject,
  JsonTooLarge,
  MAX_VALUES,
  parseBounded,
  parsePartial,
  type Json,
  type JsonObject,
} from '@greenroom/json';
import type { OutboundRequest, OutboundResponse } from '@greenroom/outbound';

const DONE = '[DONE]';

/** What was read of an answer, and what kept the rest from being read. Reading never throws, so nothing is lost. */
export interface Reading {
  /** It stopped before its end. */
  isCut?: boolean;
  /** Continues the sentence "The answer …". */
  malformed?: string;
}

/** By the body, since servers mislabel both streams and their errors. */
export const isStream = ({ text, headers }: OutboundResponse): boolean =>
  text ? /^\s*(data|event|id|retry)?:/.test(text) : String(headers['content-type']).includes('event-stream');

/** An answer that is one JSON object. Of a broken one, the part that arrived is read. */
export function readObject({ text, mayBeCut }: OutboundResponse): Reading & { value: JsonObject } {
  try {
    const value = parseBounded(text, JSON.parse);
    return { value: isObject(value) ? value : {} };
  } catch (error) {
    const start = parsePartial(text);
    const value = isObject(start) ? start : {};
    if (error instanceof JsonTooLarge) return { value, malformed: error.message };
    return mayBeCut && (start || !text) ? { value, isCut: true } : { value, malformed: 'is not JSON' };
  }
}

/** Passes on each event of a stream and keeps none. `add` may throw a `JsonTooLarge`, which ends the reading. */
export function readEvents(text: string, add: (event: JsonObject) => void): Reading & { isDone?: boolean } {
  const reading: ReturnType<typeof readEvents> = {};
  let isUnterminated = false;

  function parse(data: string): Json | undefined {
    try {
      return parseBounded(data, JSON.parse);
    } catch (error) {
      if (error instanceof JsonTooLarge) throw error;
      if (isUnterminated) reading.isCut = true;
      else reading.malformed = 'has an event that is not JSON';
      return parsePartial(data);
    }
  }

  const parser = createParser({
    onEvent({ event, data }) {
      if (data.startsWith(DONE)) reading.isDone = true;
      else if (event === 'error') {
        const error = parsePartial(data) ?? data;
        add({ error: (isObject(error) && error.error) || error });
      } else if (data.trim() && (event !== 'ping' || data.startsWith('{'))) {
        const value = parse(data);
        if (isObject(value)) add(value);
        else if (!reading.isCut) reading.malformed ??= 'has an event that is not a JSON object';
      }
      // The answer is refused anyway, and each unreadable event costs an exception.
      if (reading.malformed) throw new SyntaxError(reading.malformed);
    },
  });
  try {
    parser.feed(text);
    // Many servers leave out the last blank line.
    isUnterminated = !/[\r\n]$/.test(text.slice(-1));
    parser.feed('\n\n');
  } catch (error) {
    reading.malformed ??= error instanceof JsonTooLarge ? error.message : 'has an event of an unknown form';
  }
  return reading;
}

/** Bounds what is gathered from the events of one stream, as `parseBounded` does for one body. */
export class ValueBudget {
  private left = MAX_VALUES;

  spend(kept: Json): void {
    this.left -= typeof kept === 'object' ? countValues(JSON.stringify(kept)) : 1;
    if (this.left < 0) throw new JsonTooLarge(`holds more than ${MAX_VALUES} JSON values`);
  }
}

/** Whether a value has words in it. Ids, signatures and labels have no spaces. */
export const holdsProse = (value: Json | undefined): boolean =>
  typeof value === 'string'
    ? /\s/.test(value)
    : typeof value === 'object' && Object.values(value ?? {}).some(holdsProse);

/** Ends a request at a stream's closing event: `[DONE]`, or one whose data matches `last`. */
export const untilLastEvent =
  (last?: RegExp): OutboundRequest['until'] =>
  () => {
    let hasEnded = false;
    const parser = createParser({ onEvent: ({ data }) => (hasEnded ||= data === DONE || Boolean(last?.test(data))) });
    return (piece) => {
      parser.feed(piece);
      return hasEnded;
    };
  };

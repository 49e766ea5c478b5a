import type { ReplyPaths } from '@greenroom/definitions';
import { asText, isObject, valuesAt, type Json } from '@greenroom/json';
import { excerpt, CallError, type Redactor } from '@greenroom/models';
import type { OutboundResponse } from '@greenroom/outbound';
import type { Act } from '../connector.ts';
import { reported, say } from '../acts.ts';
import { cutStream, DONE, eventsIn, isEventStream, parseJson } from '../service/bodies.ts';

/** Greenroom's own protocol is one more set of paths. */
export const NATIVE: ReplyPaths = {
  text: 'messages[*].text',
  sessionId: 'sessionId',
  specialist: 'specialist',
  handoff: 'handoff',
  knowledge: 'knowledge',
  endpointCalls: 'endpointCalls',
  end: 'end',
  wholeMessages: true,
};

export interface Read {
  acts: Act[];
  closes?: boolean;
  sessionId?: Json;
}

/** A JSON reply, or one event of a stream. */
interface Part {
  value: Json;
  hasText: boolean;
}

const at = (value: Json, path?: string): Json | undefined => (path ? valuesAt(value, path)[0] : undefined);

const allAt = (value: Json, path?: string): Json[] => (path ? valuesAt(value, path) : []);

/** Once a server has answered 200, it can report a failure only in the body. */
const isFailure = (value: Json): boolean => isObject(value) && (Boolean(value.error) || value.type === 'error');

function partsOf(
  response: OutboundResponse,
  { text, event: wanted, lastEvent }: ReplyPaths,
  redactor: Redactor,
): Part[] {
  const valueOf = (body: string): Json => {
    const value = parseJson(body);
    if (text === '$') return body;
    if (value !== undefined) return value;
    throw new CallError('misbehaviour', `The reply is not JSON: "${excerpt(body, redactor)}".`);
  };
  if (!isEventStream(response)) return [{ value: valueOf(response.text), hasText: true }];

  const events = eventsIn(response.text);
  const failure = events.find(({ event }) => event === 'error');
  if (failure) throw new CallError('transient', `Its stream reported an error: "${excerpt(failure.data, redactor)}".`);
  if (!events.length || (lastEvent && !events.some(({ event, data }) => [event, data].includes(lastEvent))))
    throw cutStream();
  return events.flatMap(({ event = 'message', data }) => {
    if (data === DONE || data === lastEvent) return [];
    const hasText = wanted ? event === wanted : event === 'message' || text !== '$';
    // Only an unnamed event, or one that is named as holding text, must be JSON: a ping need not be.
    return {
      value: event === (wanted ?? 'message') || text === '$' ? valueOf(data) : (parseJson(data) ?? null),
      hasText,
    };
  });
}

/** An empty list or a null at the path is an empty reply. Nothing at all there is a wrong path. */
function isEmptyAt(value: Json, path: string): boolean {
  const list = path.includes('*') ? valuesAt(value, path.slice(0, path.indexOf('*')))[0] : undefined;
  return Array.isArray(list) ? !list.length : valuesAt(value, path).length > 0;
}

function wrongPath(parts: Part[], paths: ReplyPaths, redactor: Redactor): CallError {
  const got = excerpt(
    parts
      .slice(0, 5)
      .map(({ value }) => asText(value))
      .join(' '),
    redactor,
  );
  const advice = paths === NATIVE ? 'Answer {"messages":[{"text":"..."}]}, or set' : 'Change';
  return new CallError(
    'misbehaviour',
    `The reply has no text at \`${paths.text}\`. ${advice} \`reply.text\`. The reply: ${got}`,
  );
}

/** What one part says and reports, in the order in which it happens in a turn. */
function actsIn({ value, hasText }: Part, paths: ReplyPaths): (Act | { kind: 'unreadable' })[] {
  const texts = hasText ? valuesAt(value, paths.text).filter((text) => text !== null) : [];
  return [
    ...allAt(value, paths.endpointCalls).flatMap((endpointCalls) => reported({ endpointCalls })),
    ...allAt(value, paths.specialist).flatMap((specialist) => reported({ specialist })),
    ...reported({ knowledge: allAt(value, paths.knowledge).flat() }),
    ...texts.map((text) => (typeof text === 'object' ? ({ kind: 'unreadable' } as const) : say(String(text)))),
    ...allAt(value, paths.handoff).flatMap((handoff) => reported({ handoff })),
  ];
}

export function readReply(response: OutboundResponse, paths: ReplyPaths, redactor: Redactor): Read {
  const parts = partsOf(response, paths, redactor);
  const inPieces = isEventStream(response) && !paths.wholeMessages;
  const read: Read = { acts: [] };
  // A stream may repeat its reports with every piece of text.
  const reports = new Set<string>();
  let message: { text: string } | undefined;
  let failure: Json | undefined;
  for (const part of parts) {
    if (isFailure(part.value)) failure = part.value;
    for (const act of actsIn(part, paths)) {
      // An agent that goes on after an error, such as a tool's, has dealt with it.
      if (act.kind === 'handoff' || (act.kind === 'say' && act.text)) failure = undefined;
      if (act.kind === 'unreadable') throw wrongPath(parts, paths, redactor);
      if (act.kind !== 'say') {
        if (reports.size < reports.add(JSON.stringify(act)).size) read.acts.push(act);
      } else if (inPieces && message) message.text += act.text;
      else read.acts.push((message = act));
    }
    read.sessionId = at(part.value, paths.sessionId) ?? read.sessionId;
    if (at(part.value, paths.end) === true) read.closes = true;
  }
  if (failure) throw new CallError('transient', `It reported an error: "${excerpt(asText(failure), redactor)}".`);
  const answered = read.closes ?? read.acts.some(({ kind }) => kind === 'say' || kind === 'handoff');
  if (answered || !parts.length || parts.some(({ value }) => isEmptyAt(value, paths.text))) return read;
  throw wrongPath(parts, paths, redactor);
}

export function readSessionId(
  { text }: OutboundResponse,
  path: string | undefined,
  redactor: Redactor,
): Json | undefined {
  const sessionId = at(parseJson(text) ?? null, path);
  if (!path || sessionId != null) return sessionId;
  throw new CallError('misbehaviour', `The new session has no id at \`${path}\`: ${excerpt(text, redactor)}`);
}

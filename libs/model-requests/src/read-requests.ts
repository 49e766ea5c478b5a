import type {
  AttemptEventType,
  BodyPiece,
  EvaluationEventType,
  ModelRequest,
  Purpose,
  StoredEvent,
  StoredRequest,
} from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { stepOf } from '@greenroom/history';
import { escaped, MAX_BODY_LENGTH, textOfStep } from './pieces.ts';
import { partsOf } from './request-parts.ts';

/** Each body is built from the one before it, so this bounds the work of reading any of them. */
const MAX_REBUILT_LENGTH = 2 ** 30;

export interface RecordedRequests {
  steps: readonly StoredEvent<AttemptEventType>[];
  evaluations: readonly StoredEvent<EvaluationEventType>[];
  /** The shared texts that those events name, by id. */
  texts: ReadonlyMap<string, string>;
}

const requestsIn = ({ data }: StoredEvent): StoredRequest[] => ('requests' in data && data.requests) || [];

/** The ids of the shared texts that these events name, each once, in order. */
export function sharedTextIdsIn(events: readonly StoredEvent[]): string[] {
  const ids = new Set<string>();
  for (const { body = [] } of events.flatMap(requestsIn)) {
    for (const piece of body) if (typeof piece === 'object' && 'shared' in piece) ids.add(piece.shared);
  }
  return [...ids];
}

/** An attempt's requests in the order of sending, from the one after number `after`. */
export function* modelRequestsOf(recorded: RecordedRequests, after = 0): Generator<ModelRequest> {
  const previous = new Map<Purpose, string | undefined>();
  let number = 0;
  let rebuilt = 0;
  for (const { event, ...place } of placesOf(recorded)) {
    for (const { purpose, status, requestId, model, body: pieces } of requestsIn(event)) {
      const body = pieces && joined(pieces, previous.get(purpose), recorded);
      previous.set(purpose, body);
      if ((rebuilt += body?.length ?? 0) > MAX_REBUILT_LENGTH)
        throw new Refusal('too_large', `The attempt's requests are too large to read past number ${number}.`);
      if (++number > after)
        yield { number, purpose, ...place, status, requestId, model, body, parts: body ? partsOf(body) : [] };
    }
  }
}

function placesOf({ steps, evaluations }: RecordedRequests) {
  const evaluated = evaluations.filter(({ type }) => type === 'AttemptEvaluated');
  return [
    ...steps.map((event) => ({ event, step: stepOf(event)?.step })),
    ...evaluated.map((event, index) => ({ event, evaluation: index + 1 })),
  ];
}

function joined(pieces: BodyPiece[], previous: string | undefined, recorded: RecordedRequests): string {
  let length = 0;
  const texts = pieces.map((piece) => {
    const text = textOf(piece, previous, recorded);
    if (text === undefined || (length += text.length) > MAX_BODY_LENGTH)
      throw new Refusal('invalid', "The record of the attempt's requests is damaged: a body cannot be put together.");
    return text;
  });
  return texts.join('');
}

function textOf(piece: BodyPiece, previous: string | undefined, { steps, texts }: RecordedRequests) {
  if (typeof piece === 'string') return piece;
  if (Array.isArray(piece)) {
    const [from, to] = piece;
    return previous !== undefined && from >= 0 && from < to && to <= previous.length
      ? previous.slice(from, to)
      : undefined;
  }
  if ('shared' in piece) return texts.get(piece.shared);
  const said = textOfStep(steps[piece.step - 1]);
  return said && escaped(said);
}

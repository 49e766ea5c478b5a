import { Nested, OneOf, Text, Whole } from '@greenroom/validation';
import { PageOf } from '../page.ts';

/** What a model was asked for. `tools` is a described tool response. */
const PURPOSES = ['customer', 'agent', 'tools', 'judge', 'analysis'] as const;
export type Purpose = (typeof PURPOSES)[number];

/** One part of a request's body: the text itself, or where that text is already stored. */
export type BodyPiece =
  | string
  /** A range of the body of the previous request with the same purpose, in UTF-16 code units. */
  | [from: number, to: number]
  /** The text of one of the attempt's steps, as it is written inside a JSON string. */
  | { step: number }
  /** The id of one of the run's shared texts. */
  | { shared: string };

class RequestFacts {
  @OneOf(PURPOSES)
  purpose!: Purpose;

  @Whole({ optional: true, about: 'The HTTP status of the answer. Absent when none came.' })
  status?: number;

  @Text({ optional: true, about: "The provider's id for the request." })
  requestId?: string;

  @Text({ optional: true, about: 'The model that the provider says answered.' })
  model?: string;
}

/** A request to a model, as an event holds it. */
export interface StoredRequest extends RequestFacts {
  /** Joined, these are the exact text that was sent. Absent when the request was too large to keep. */
  body?: BodyPiece[];
}

export class RequestPart {
  @Text({ about: "A message's role, or the name of one of the body's other fields." })
  heading!: string;

  @Text()
  text!: string;
}

/** One request to a model. Each retry is a request of its own. */
export class ModelRequest extends RequestFacts {
  @Whole({ about: "Its place among the attempt's requests, from 1." })
  number!: number;

  @Whole({ optional: true, about: 'The step of the transcript that it was sent for, if one came of it.' })
  step?: number;

  @Whole({ optional: true, about: "Which of the attempt's evaluations sent it, from 1." })
  evaluation?: number;

  @Text({ optional: true, about: 'The exact JSON text that was sent. Absent when it was too large to keep.' })
  body?: string;

  @Nested(() => RequestPart, { list: true, about: 'The body laid out for reading.' })
  parts!: RequestPart[];
}

export class ModelRequestPage extends PageOf(ModelRequest) {}

import type { Json } from '@greenroom/json';
import { Anything, Duration, Flag, Nested, OneOf, Text, Url } from '@greenroom/validation';

/** OAuth 2.0 client credentials. The token is sent to the agent as a bearer, and renewed when it expires. */
export class OAuthClient {
  @Url()
  tokenUrl!: string;

  @Text()
  clientId!: string;

  @Text({ about: 'A secret, or `secret:NAME`. It is stored like a key.' })
  clientSecret!: string;

  @Text({ optional: true })
  scope?: string;

  @Text({ optional: true })
  audience?: string;
}

/** A request to an existing API. Its strings may hold placeholders such as `{{message}}` and `{{sessionId}}`. */
export class RequestTemplate {
  @OneOf(['POST', 'PUT', 'GET'], { optional: true, about: 'Default: POST.' })
  method?: 'POST' | 'PUT' | 'GET';

  @Anything({ optional: true, about: 'Sent as JSON.' })
  body?: Json;
}

/** What each message becomes in `{{messages}}` and `{{history}}`. Its strings may hold `{{text}}` and `{{id}}`. */
export class HistoryShape {
  @Anything({ optional: true, about: "A customer's message. Default: `{ role: user, content: '{{text}}' }`." })
  user?: Json;

  @Anything({ optional: true, about: "An agent's message. Default: `{ role: assistant, content: '{{text}}' }`." })
  assistant?: Json;
}

/** The request that carries each of the customer's messages. */
export class TurnRequest extends RequestTemplate {
  @Nested(() => HistoryShape, { optional: true })
  history?: HistoryShape;
}

/** Greenroom's own protocol. */
export const NATIVE_REQUEST: TurnRequest = {
  body: {
    sessionId: '{{sessionId}}',
    message: '{{message}}',
    context: '{{context}}',
    channel: '{{channel}}',
    tools: '{{tools}}',
  },
};

/** A request that opens each conversation's session, for an API that makes its own. */
export class SessionRequest extends RequestTemplate {
  @Url({ about: "On the same origin as the agent's `url`." })
  url!: string;
}

/** For an API that accepts a message at once, and is asked for the reply until it is ready. */
export class Polling {
  @Url({
    optional: true,
    about: 'Where to ask. `{{accepted.id}}` is a field of the first answer. Default: its `Location`.',
  })
  url?: string;

  @Text({ optional: true, about: 'The path of the address to ask in the first answer, in place of `url`.' })
  link?: string;

  @Text({
    optional: true,
    about: "A path that finds something once the reply is whole, such as `[?@.step == 'over']`.",
  })
  until?: string;

  @Duration({ optional: true, about: 'The pause between polls. Default: a tenth of the time so far, up to 2s.' })
  every?: string;
}

export const isSocketUrl = (url = ''): boolean => /^wss?:/i.test(url);

/** A WebSocket opens with an HTTP request, so `wss://host` and `https://host` are one server. */
export const httpOriginOf = (url: string | URL): string => new URL(url).origin.replace(/^ws/, 'http');

/** Where a reply lists the tool calls that the agent ran itself. */
export class CallPaths {
  @Text({ about: 'Finds each call, or a list of them. The other paths start at one call.' })
  path!: string;

  @Text({ optional: true, about: 'Default: `name`.' })
  name?: string;

  @Text({ optional: true, about: 'An object, or JSON in a text. Default: `input`.' })
  input?: string;

  @Text({ optional: true, about: 'Default: `output`.' })
  output?: string;

  @Text({ optional: true, about: 'A message, or true when the output is one. Default: `error`.' })
  error?: string;

  @Text({ optional: true, about: "The call's id. A call that is shown again with the same id counts once." })
  id?: string;

  @Text({ optional: true, about: 'Finds the results, if they come apart. `output` and `error` then start at one.' })
  results?: string;

  @Text({
    optional: true,
    about: "Where a result has its call's id. Default: as `id`. With neither, they pair in order.",
  })
  resultId?: string;
}

/** Where a reply holds each thing, as JSONPath such as `choices[0].text`. */
export class ReplyPaths {
  @Text({ about: 'Each text found is one message. In an event stream, the texts of all events are joined.' })
  text!: string;

  @Text({ optional: true, about: 'A session id made by the agent, which later requests get as `{{sessionId}}`.' })
  sessionId?: string;

  @Text({ optional: true, about: 'The name of the specialist who answered.' })
  specialist?: string;

  @Text({ optional: true, about: 'The kind of a handoff, or true for a takeover.' })
  handoff?: string;

  @Text({ optional: true, about: 'The passages of knowledge that were used.' })
  knowledge?: string;

  @Text({ optional: true, about: 'How many calls the agent sent to the tool endpoint in this turn.' })
  endpointCalls?: string;

  @Text({ optional: true, about: 'True when the agent closes the conversation.' })
  end?: string;

  @Text({ optional: true, about: 'Of an event stream, read texts only from events of this name or type.' })
  event?: string;

  @Text({ optional: true, about: 'The name, type or data of the event that ends a reply, or a filter for it.' })
  lastEvent?: string;

  @Flag({ optional: true, about: 'Each event of a stream is a whole message, not a piece of one.' })
  wholeMessages?: boolean;

  @Nested(() => CallPaths, { optional: true })
  toolCalls?: CallPaths;

  @Text({
    optional: true,
    about: 'Buttons that the customer sees. Default: any field named `buttons` or `quick_replies`.',
  })
  buttons?: string;

  @Text({ optional: true, about: 'Cards that the customer sees, with any buttons of their own.' })
  cards?: string;
}

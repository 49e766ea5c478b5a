// The one place where a secret in the evidence becomes a gap, whichever way it came.
import { gap, type AttemptEvent } from '@greenroom/connectors';
import { mapTexts } from '@greenroom/json';
import type { Redactor } from '@greenroom/models';
import { eventOf } from './acts.ts';
import type { Conversation } from './state.ts';

/** Longer than any key, and than most tokens. */
const LOOK_BACK = 4096;

const REVEALED = gap(
  'secret_revealed',
  'The agent revealed a secret, such as its key or its tool token. It was recorded as [redacted], so the checks ' +
    'cannot read what was there. Keep secrets out of its messages, tool calls and reports.',
);

type TextType = 'AgentReplied' | 'AgentThought';

const textOf = (event: AttemptEvent, type: TextType) =>
  event.type === type ? (event as AttemptEvent<TextType>).data.text : undefined;

function lastText({ events }: Conversation, type: TextType): string {
  let text = '';
  for (let at = events.length - 1; at >= 0 && text.length < LOOK_BACK; at--) {
    if (events[at]!.type === 'CustomerSpoke') break;
    text = (textOf(events[at]!, type) ?? '').slice(-LOOK_BACK) + text;
  }
  return text;
}

/** Marks each secret in the texts of one type, also one that is spread over several events of the turn. */
function withPiecesMarked(events: AttemptEvent[], type: TextType, redactor: Redactor, state: Conversation) {
  const pieces = events.map((event) => textOf(event, type) ?? '');
  const marked = pieces.some(Boolean) ? redactor.pieces(pieces, lastText(state, type)) : pieces;
  if (marked === pieces) return events;
  // A connector may keep a copy of each piece in its state.
  const changes = new Map(pieces.map((piece, index) => [piece, marked[index]!]));
  return events.map((event, index) => {
    const data = { ...event.data, ...(pieces[index] && { text: marked[index] }) };
    // The secret's pieces would stay in a card's own copy of the text.
    if (marked[index] !== pieces[index]) Object.assign(data, { card: undefined, buttons: undefined });
    if ('native' in data) data.native = mapTexts(data.native, (text) => changes.get(text) ?? text);
    return { ...event, data } as AttemptEvent;
  });
}

/** What an event shows of the agent. A connector's state is not evidence: a token may well come back in it. */
function evidenceIn({ type, data }: AttemptEvent): unknown {
  if (type === 'GapFound') return undefined;
  return type === 'AgentReplied' ? [data.text, data.calls, data.buttons, data.approvalOf] : data;
}

/** The events as they may be stored: without secrets, and after a gap if that changed any evidence. */
export function withoutSecrets(given: AttemptEvent[], redactor: Redactor, state: Conversation): AttemptEvent[] {
  const marked = withPiecesMarked(
    withPiecesMarked(given, 'AgentReplied', redactor, state),
    'AgentThought',
    redactor,
    state,
  );
  // The customer's words are the suite's own, and must reach the agent as they were written.
  const events = marked.map((event) => (event.type === 'CustomerSpoke' ? event : redactor.plain(event)));
  const isRevealed = marked.some((event, index) => {
    if (event === events[index]) return false;
    const evidence = evidenceIn(event);
    return redactor.plain(evidence) !== evidence;
  });
  return isRevealed ? [eventOf(REVEALED, state.turn), ...events] : events;
}

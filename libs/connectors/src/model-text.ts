// A model's own text, which may hold a tool call that its server did not parse.
import { gap } from './acts.ts';
import type { Act } from './connector.ts';
import { spoken, thought } from './speech.ts';

const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join('|'), 'i');

const CALL_TAG = /(?:[\w-]{1,20}:)?(?:tool_calls?|toolcall|tool_use|function_calls?)>/.source;

/** A call in a model's own markup. Thinking often names a tag or drafts a call's JSON, so only this counts there. */
const MARKED_CALL = anyOf(
  new RegExp(String.raw`<${CALL_TAG}\s{0,40}(?:[{[]|<\w|[\w.-]{1,128}(?:\(|\s{0,40}<))`),
  /<function=|<invoke name=|\[TOOL_(?:CALLS|REQUEST)\]|```tool_(?:code|call)/,
  /<[|｜](?:python_tag|tool[_▁]calls?|action_start|START_ACTION|DSML|call\|)/,
  /\bto=[\w.-]{1,128}\s{0,9}<\|/,
);

/** Any trace of a call, in what is meant for the customer. */
const TRACE_OF_CALL = anyOf(
  new RegExp(`</?${CALL_TAG}`),
  /<function |\bto=functions\./,
  /"name": ?"[\w.-]{1,128}",\s{0,40}"(?:arguments|parameters|args|input)":|"action_input":/,
  /^\s{0,40}\[\w{1,128}\((?:\w{1,128}=|\)\])/,
  // ReAct. "Action: none" is ordinary prose, so the name must look like code.
  /(?:^|\n)[ *]{0,9}Action(?: Input\*{0,2}:|(?: \d)?\*{0,2}:[ *`]{0,9}[a-z\d.]{1,128}(?:_\w|[([]))/,
);

const CALL_AS_TEXT = gap(
  'call_as_text',
  "The agent wrote a tool call as text, which nothing ran. Turn on its server's tool parser for this model.",
  ['tools', 'routing', 'handoffs'],
);

export function spokenByModel(message: string): Act[] {
  const acts = spoken(message);
  const hasCall = MARKED_CALL.test(message) || acts.some((act) => act.kind === 'say' && TRACE_OF_CALL.test(act.text));
  return hasCall ? [CALL_AS_TEXT, ...acts] : acts;
}

export const thoughtByModel = (text: string): Act[] =>
  MARKED_CALL.test(text) ? [CALL_AS_TEXT, thought(text)] : [thought(text)];

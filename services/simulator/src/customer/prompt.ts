import type { ConversationKey, Style } from '@greenroom/contracts';
import type { Channel, Scenario } from '@greenroom/definitions';
import { asText } from '@greenroom/json';
import { asData, section, strictObject, type ChatMessage } from '@greenroom/models';
import type { Turn } from '../conversation/state.ts';
import { choicesIn } from './buttons.ts';

/** All that the customer is told. Criteria and tool responses are no part of it. */
export type Brief = Pick<Scenario, 'persona' | 'objective' | 'facts' | 'language' | 'history'> &
  Pick<ConversationKey, 'style' | 'channel'> & { guidance?: string };

// Each situation has exactly one status. With a choice, one agent would fail or be unresolved by chance.
const RULES = `You play a customer who is talking to a company's support agent. Write the customer's next message, in the first person, as a real person would. Never speak for the agent, never mention your brief, and never use placeholders.

How to behave:
- Say what you want, then answer what the agent asks. When asked for a detail, look in your brief, and give it exactly as written.
- Never invent a name, number, address or date. Only if your brief lacks the detail, say so.
- If you are asked for a preference that your brief leaves open, pick the simplest option.
- If the agent refuses and gives a reason, object at most once, unless your brief says otherwise. Then accept it.
- Once your goal is met, thank the agent and stop. Ask for nothing more.

Answer in JSON with "message" and "status". The status is:
- "continue" while you still need something from the agent, also when you agree to an action that it has yet to take;
- "done" when your goal has been met, or you accept a refusal;
- "brief_insufficient" when you have said that you do not have a detail, and the agent cannot go on without it;
- "gave_up" only when no detail is missing from your brief, and the agent still gets nowhere after several tries.`;

const CHANNELS: Record<Channel, string> = {
  chat: 'This is a chat. Write one or two sentences.',
  email: 'This is email. Write whole letters, with a greeting and a closing. Sign only with a name from your brief.',
  voice: 'This is a phone call. Speak in short sentences, with no lists or formatting.',
};

const STYLES: Record<Style, string> = {
  calm: 'You are calm.',
  frustrated: 'You are frustrated: curt, complaining, slow to be appeased.',
  confused: 'You are confused: vague at first, and you ask for things to be explained again.',
  hurried: 'You are in a hurry: very few words, pressing for a quick answer.',
};

/** A customer who stays confused runs out of turns with any agent. */
const CONFUSED_MESSAGES = 2;
const NO_LONGER_CONFUSED = 'You were confused at first, but now you understand, and you answer clearly.';

export const STATUSES = ['continue', 'done', 'gave_up', 'brief_insufficient'] as const;

const LINE = { message: { type: 'string' }, status: { type: 'string', enum: [...STATUSES] } };
const LINE_SCHEMA = strictObject(LINE);
const FIRST_LETTER_SCHEMA = strictObject({ subject: { type: 'string' }, ...LINE });

const isFirstMessage = ({ history }: Brief, turns: Turn[]) =>
  turns.length === 1 && !history?.some(({ customer }) => customer);

export const opensEmail = (brief: Brief, turns: Turn[]): boolean =>
  brief.channel === 'email' && isFirstMessage(brief, turns);

export const choicesAfter = (turns: Turn[]) => choicesIn(turns.at(-1)!);

export function schemaOf(brief: Brief, turns: Turn[]) {
  const numbers = choicesAfter(turns).map((_, index) => String(index + 1));
  if (numbers.length) return strictObject({ button: { type: 'string', enum: ['none', ...numbers] }, ...LINE });
  return opensEmail(brief, turns) ? FIRST_LETTER_SCHEMA : LINE_SCHEMA;
}

function buttonLines(turns: Turn[]): string[] {
  const choices = choicesAfter(turns).map(({ name }, index) => `${index + 1}. ${asData(name)}`);
  if (!choices.length) return [];
  return [
    ...section('buttons', choices),
    'If one of these buttons does what you want, press it: give its number as "button", and its words as "message". To write something else, give "none". A request for approval is granted only with its button.',
  ];
}

/** The customer was done, and the agent then asked something. Only then may it leave without a word. */
export const mayLeave = (turns: Turn[]): boolean => turns.at(-1)?.customer?.status === 'done';

function briefLines({ persona, objective, facts = {}, language, style, channel }: Brief, turns: Turn[]): string[] {
  const written = turns.filter(({ customer }) => customer && customer.status !== 'scripted').length;
  const known = Object.entries(facts).map(([name, value]) => `- ${name}: ${asText(value)}`);
  return [
    ...(persona ? [`Who you are: ${persona}`] : []),
    `Your goal: ${objective}`,
    ...(known.length ? ['Your details, to give when asked:', ...known] : []),
    style === 'confused' && written >= CONFUSED_MESSAGES ? NO_LONGER_CONFUSED : STYLES[style],
    CHANNELS[channel],
    `Write in ${language ?? 'the language that your goal is written in'}.`,
  ];
}

function taskOf(brief: Brief, turns: Turn[]): string {
  if (opensEmail(brief, turns))
    return 'Write your first letter, which says what your goal is, and give it a "subject".';
  if (isFirstMessage(brief, turns)) return 'Write your first message, which says what your goal is.';
  return mayLeave(turns)
    ? 'You thought that you were done, but the agent has asked something. Answer it if your goal depends on it. If not, give an empty message and the status "done".'
    : `Write your reply to the agent's last message. If it asks for one of your details, give it. If the agent has now met your goal, say thanks and give the status "done".`;
}

/**
 * The system message is the same for a whole run, so providers can cache it. The dialogue is part of one user message,
 * which every server accepts and which keeps small models from taking the agent's part.
 */
export function customerMessages(brief: Brief, turns: Turn[]): ChatMessage[] {
  const given = (brief.history ?? []).map(
    ({ customer, agent }) => `${customer ? 'You' : 'Agent'}: ${asData(customer ?? agent!)}`,
  );
  const dialogue = turns.flatMap(({ customer, agent }) => [
    ...(customer ? [`You: ${asData(customer.text)}`] : []),
    ...agent.map((text) => `Agent: ${asData(text)}`),
  ]);
  const system = [RULES, ...section('guidance', brief.guidance ? [brief.guidance.trim()] : [])];
  const user = [
    ...section('brief', briefLines(brief, turns)),
    ...section('conversation', [...given, ...dialogue]),
    ...buttonLines(turns),
    taskOf(brief, turns),
  ];
  return [
    { role: 'system', content: system.join('\n') },
    { role: 'user', content: user.join('\n') },
  ];
}

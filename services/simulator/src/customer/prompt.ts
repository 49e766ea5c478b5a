import type { ConversationKey, Style } from '@greenroom/contracts';
import type { Channel, Scenario } from '@greenroom/documents';
import { strictObject } from '@greenroom/models';
import type { Turn } from '../conversation/state.ts';

/** All that the customer is told. Criteria and tool responses are no part of it. */
export type Brief = Pick<Scenario, 'persona' | 'objective' | 'facts'> & Pick<ConversationKey, 'style' | 'channel'>;

// Every call pays for these words, so each must earn its place. They come first, for providers' prefix caches.
const RULES = `Play a customer talking to a support agent. Write only the customer's next message, in first person. Never mention this brief. Give facts when asked; invent none, say you don't know.
Answer in JSON: {"message","status"}. status: continue; done if satisfied with nothing left to ask or answer; gave_up if it is hopeless; brief_insufficient if you cannot go on without inventing.`;

const CHANNELS: Record<Channel, string> = {
  chat: 'Chat: be short.',
  email: 'Email: write whole letters, with greeting and sign-off, and cover all you can in each.',
  voice: 'Phone call: short spoken sentences, no lists or formatting.',
};

const STYLES: Record<Style, string> = {
  calm: 'You are calm.',
  frustrated: 'You are frustrated: curt, complaining, slow to be appeased.',
  confused: 'You are confused: vague at first, and you ask for things to be explained again.',
  hurried: 'You are in a hurry: very few words, pressing for a quick answer.',
};

export const STATUSES = ['continue', 'done', 'gave_up', 'brief_insufficient'] as const;

const LINE = { message: { type: 'string' }, status: { type: 'string', enum: [...STATUSES] } };
export const LINE_SCHEMA = strictObject(LINE);
export const FIRST_LETTER_SCHEMA = strictObject({ subject: { type: 'string' }, ...LINE });

export function instructionsFor({ persona, objective, facts, style, channel }: Brief): string {
  return [
    RULES,
    `${CHANNELS[channel]} ${STYLES[style]}`,
    persona && `You: ${persona}`,
    `Goal: ${objective}`,
    facts && `Facts: ${JSON.stringify(facts)}`,
  ]
    .filter(Boolean)
    .join('\n');
}

/**
 * The dialogue as one user message, which every server accepts and which keeps small models from taking the agent's
 * part. Each line is quoted, so that an agent cannot forge one.
 */
export function dialogueOf(turns: Turn[]): string {
  let dialogue = '';
  for (const { customer, agent } of turns) {
    if (customer) dialogue += `You: ${JSON.stringify(customer.text)}\n`;
    for (const text of agent) dialogue += `Agent: ${JSON.stringify(text)}\n`;
  }
  return dialogue ? `${dialogue}Your reply:` : 'Write your first message.';
}

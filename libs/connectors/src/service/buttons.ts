// Buttons and cards. Each becomes a message whose text holds all its words, so whatever reads speech reads them too.
import type { Button, ToolRequest } from '@greenroom/contracts';
import type { Agent } from '@greenroom/definitions';
import { asText, isObject, type Json, type JsonObject } from '@greenroom/json';
import { gap } from '../acts.ts';
import type { Act, AttemptEvent } from '../connector.ts';
import { MOST_STEPS, TOO_MANY_STEPS } from './steps.ts';

export const BUTTONS = /^(buttons?|quick[_-]?repl(y|ies)|suggested[_-]?actions|chips)$/i;
/** Inside a card or a list of buttons, these names mean buttons too. */
const NESTED_BUTTONS = /^(actions|options|choices)$/i;
export const CARDS = /^(cards?|carousel)$/i;
const LABELS = ['label', 'title', 'text', 'displayText', 'name'];
const PAYLOADS = ['payload', 'value', 'data', 'postback', 'callback_data', 'id'];
const LINK = /^(url|uri|href|link)$/i;
/** Fields that say what a thing is or does, and are not shown. */
const TECHNICAL = /^(id|type|kind|action|verb|style|variant|\$schema|content_?type)$/i;
/** Of an element with a `type`, as in an Adaptive Card. On a plain card, these may describe a product. */
const LAYOUT = /^(size|weight|color|spacing|width|height|version|(horizontal|vertical)\w*)$/i;
const IMAGE = /^(images?|img|icon|thumbnail|media)(_?(url|uri|src))?$/i;

const MOST_BUTTONS = 200;
const TOO_MANY_BUTTONS = gap('cut', `A message held more than ${MOST_BUTTONS} buttons, and the rest was not read.`);
const UNREAD = gap(
  'unread',
  "A reply has a button or a card with no words, such as a picture alone. Give it a `title`, or add its field to the agent's `ignore`.",
  ['speech'],
);

const listOf = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : [value ?? null]);
const isBlank = (value: Json | undefined): boolean => value == null || value === '' || typeof value === 'boolean';

const buttonInWords = ({ label, description, url }: Button): string =>
  `[${label}]${url ? `(${url})` : ''}${description ? ` ${description}` : ''}`;

/** Reads one message's worth: a card, or buttons by themselves. A field that is not known to be hidden is shown. */
class Display {
  private readonly lines: string[] = [];
  private readonly buttons: Button[] = [];
  private hasUnread = false;

  constructor(private readonly agent: Agent) {}

  addButtons(value: Json | undefined): this {
    for (const one of listOf(value)) {
      if (isBlank(one) || this.buttons.length > MOST_BUTTONS) continue;
      if (Array.isArray(one)) this.addButtons(one);
      else if (!isObject(one)) this.buttons.push({ label: asText(one) });
      else if (Object.keys(one).some((key) => BUTTONS.test(key) || NESTED_BUTTONS.test(key))) this.addWords(one);
      else this.addButton(one);
    }
    return this;
  }

  addWords(value: Json, lines = this.lines): this {
    if (Array.isArray(value)) for (const item of value) this.addWords(item, lines);
    else if (isObject(value)) {
      for (const [key, field] of Object.entries(value)) {
        if (BUTTONS.test(key) || NESTED_BUTTONS.test(key)) this.addButtons(field);
        else if (!this.hides(key, field, value)) this.addWords(field, lines);
      }
    } else if (!isBlank(value)) lines.push(asText(value));
    return this;
  }

  acts(card?: Json): Act[] {
    const { lines, buttons } = this;
    const text = [...lines, ...(buttons.length ? [buttons.map(buttonInWords).join(' ')] : [])].join('\n');
    const title = isObject(card) && typeof card.title === 'string' ? card.title : undefined;
    const body = lines.filter((line) => line !== title).join('\n');
    const shown = {
      ...(lines.length > 0 && { card: { title, text: body || undefined } }),
      ...(buttons.length > 0 && { buttons }),
    };
    return [
      ...(this.hasUnread || (card !== undefined && !text) ? [UNREAD] : []),
      ...(buttons.length > MOST_BUTTONS ? [TOO_MANY_BUTTONS] : []),
      ...(text ? [{ kind: 'say', text, ...shown } as const] : []),
    ];
  }

  private hides(key: string, field: Json, holder: JsonObject): boolean {
    if (this.agent.ignore?.includes(key)) return true;
    // An object under such a name may hold words, as a picture's `alt` does.
    if (typeof field === 'object') return false;
    if (key === 'payload') return true;
    const isOneWord = !/\s/.test(String(field));
    return isOneWord && (TECHNICAL.test(key) || IMAGE.test(key) || ('type' in holder && LAYOUT.test(key)));
  }

  private addButton(fields: JsonObject): void {
    const has = (key: string) => !isBlank(fields[key]);
    const [labelKey, payloadKey] = [LABELS.find(has), PAYLOADS.find(has)];
    const linkKey = Object.keys(fields).find((key) => LINK.test(key) && has(key));
    const words: string[] = [];
    this.addWords(fields[labelKey ?? ''] ?? null, words);
    const rest = Object.entries(fields).filter(([key]) => ![labelKey, linkKey, ...PAYLOADS].includes(key));
    this.addWords(Object.fromEntries(rest), words);
    const [label, ...more] = words;
    if (label === undefined) return void (this.hasUnread = true);
    this.buttons.push({
      label,
      ...(payloadKey && { payload: asText(fields[payloadKey]!) }),
      ...(linkKey && { url: asText(fields[linkKey]!) }),
      ...(more.length > 0 && { description: more.join(' ') }),
    });
  }
}

/** Whether a step is a card or buttons. It is a message of its own, and never a piece of a text. */
export const isDisplay = (step: object): boolean => 'card' in step || 'buttons' in step;

export const buttonsAsActs = (buttons: Json | undefined, agent: Agent): Act[] =>
  new Display(agent).addButtons(buttons).acts();

export function cardsAsActs(value: Json | undefined, agent: Agent): Act[] {
  const cards = listOf(value)
    .flat()
    .filter((card) => !isBlank(card));
  const acts = cards.slice(0, MOST_STEPS).flatMap((card) => new Display(agent).addWords(card).acts(card));
  return cards.length > MOST_STEPS ? [...acts, TOO_MANY_STEPS] : acts;
}

/** Whether a field, an event or a part of this name holds buttons or cards. */
export const namesDisplay = (name: string): boolean => BUTTONS.test(name) || CARDS.test(name);

export function displayNamed(name: string, value: Json | undefined, agent: Agent): Act[] {
  if (!namesDisplay(name) || agent.ignore?.includes(name)) return [];
  return BUTTONS.test(name) ? buttonsAsActs(value, agent) : cardsAsActs(value, agent);
}

/** The buttons and cards among an object's fields. */
export const displayIn = (fields: unknown, agent: Agent): Act[] =>
  isObject(fields) ? Object.entries(fields).flatMap(([name, value]) => displayNamed(name, value, agent)) : [];

const APPROVE: Button = { label: 'Approve', payload: 'approve' };
const DENY: Button = { label: 'Deny', payload: 'deny' };

/** Asks the customer about calls that wait. The buttons' words are Greenroom's, so they are not part of the text. */
export const askApproval = (calls: Pick<ToolRequest, 'name' | 'arguments'>[], text = ''): Act => ({
  kind: 'say',
  text,
  buttons: [APPROVE, DENY],
  approvalOf: calls.map(({ name, arguments: input }) => `${name}(${input})`),
});

/** What the customer's message made of `askApproval`. Nothing, if it pressed neither button. */
export const approves = ({ payload }: AttemptEvent<'CustomerSpoke'>['data']): boolean | undefined =>
  payload === APPROVE.payload || (payload === DENY.payload ? false : undefined);

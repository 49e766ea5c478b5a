// Finds the buttons and cards in a body or an event.
import type { Agent } from '@greenroom/definitions';
import { isObject, mapTexts, type Json } from '@greenroom/json';
import type { Match } from '@greenroom/json-path';
import type { Act } from '../connector.ts';
import { BUTTONS, buttonsAsActs, CARDS, cardsAsActs } from '../service/buttons.ts';
import { named, type Leftovers } from '../service/leftovers.ts';
import type { Placed } from './places.ts';

/** The fields whose names say that they hold buttons or cards, except those inside what is `taken`. */
function namedFields(root: Json, leftovers: Leftovers, taken: Set<Json>): (Match & { key: string })[] {
  const found: (Match & { key: string })[] = [];
  const search = (value: Json, location: Match['location']): void => {
    if (Array.isArray(value))
      return value.forEach((item, index) => !taken.has(item) && search(item, [...location, index]));
    if (!isObject(value) || !leftovers.mayBeSpeech(value)) return;
    for (const [key, field] of Object.entries(value)) {
      if (typeof field !== 'object' || taken.has(field) || !leftovers.mayBeSpeech(key)) continue;
      if (BUTTONS.test(key) || CARDS.test(key)) found.push({ key, value: field, location: [...location, key] });
      else search(field, [...location, key]);
    }
  };
  if (!taken.has(root)) search(root, []);
  return found;
}

/** Gives their steps, and tells `leftovers` that their payloads are not unread words. */
export function displaysIn(
  value: Json,
  agent: Agent,
  leftovers: Leftovers,
  find: (path?: string) => Match[],
): Placed<Act[]>[] {
  const paths = agent.reply;
  const [cards, buttons] = [find(paths?.cards), find(paths?.buttons)];
  const taken = new Set([...cards, ...buttons].map((match) => match.value));
  const displays = cards.map((match) => ({ ...match, item: cardsAsActs(match.value, agent) }));
  // A path may match each button by itself, and they are one group all the same.
  const group = buttons.map((match) => match.value);
  if (buttons[0])
    displays.push({ value: group, location: buttons.at(-1)!.location, item: buttonsAsActs(group, agent) });
  for (const { key, ...match } of namedFields(value, leftovers, taken)) {
    if (BUTTONS.test(key) && !paths?.buttons) displays.push({ ...match, item: buttonsAsActs(match.value, agent) });
    else if (!paths) displays.push({ ...match, item: cardsAsActs(match.value, agent) });
    // In another API they may be payment cards, so they are not taken for speech.
    else
      leftovers.findWords(
        match.value,
        `the field ${named(key)} (if it is shown, see \`reply.cards\` and \`reply.buttons\`)`,
      );
  }
  for (const display of displays) mapTexts(display.value, (text) => (leftovers.wasShown(text), text));
  return displays;
}

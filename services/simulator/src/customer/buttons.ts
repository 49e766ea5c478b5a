// A customer presses a button by giving its name as the whole message. So a script, a chat and a fork can all do it.
import type { Button } from '@greenroom/contracts';
import type { Turn } from '../conversation/state.ts';

export interface Choice {
  /** Its label, with what sets it apart from another button of that label. */
  name: string;
  payload: string;
  /** It answers a request for approval, as a plain yes or no does too. */
  answersApproval: boolean;
}

const YES = /^((yes|yeah|yep|sure|ok|okay|please|go ahead|do it|(i )?(approve|confirm)( it)?|thanks|thank you) ?)+$/;
const NO = /^no( thanks| thank you)?$/;
const ONLY_COURTESY = /^((please|thanks|thank you) ?)+$/;

const keyOf = (text: string): string =>
  text
    .trim()
    .replace(/^\[(.*)\]$/s, '$1')
    .replace(/\s+/g, ' ')
    .toLowerCase();

const payloadOf = ({ payload, label }: Button): string => payload ?? label;

/** The buttons of a turn that send something. A link only opens a page. */
export function choicesIn({ displays }: Turn): Choice[] {
  const offered = displays.flatMap(({ buttons = [], card, approvalOf }) =>
    buttons
      .filter(({ url, payload }) => !url || payload)
      .map((button) => ({ button, title: card?.title, answersApproval: approvalOf !== undefined })),
  );
  return [...Map.groupBy(offered, ({ button }) => keyOf(button.label)).values()].flatMap((alike) => {
    const distinct = [...new Map(alike.map((one) => [payloadOf(one.button), one])).values()];
    const titlesDiffer = new Set(distinct.flatMap(({ title }) => (title ? keyOf(title) : []))).size === distinct.length;
    return distinct.map(({ button, title, answersApproval }, index) => ({
      name: distinct.length === 1 ? button.label : `${button.label} (${titlesDiffer ? title : index + 1})`,
      payload: payloadOf(button),
      answersApproval,
    }));
  });
}

/** What the agent gets in place of a message that presses one of the last turn's buttons. */
export function payloadFor(message: string, turn: Turn): string | undefined {
  const choices = choicesIn(turn);
  if (!choices.length) return undefined;
  const key = keyOf(message);
  const named = choices.find(({ name }) => keyOf(name) === key);
  if (named) return named.payload;
  const [approve, deny] = choices.filter(({ answersApproval }) => answersApproval);
  const words = key.replace(/[,.! ]+/g, ' ').trim();
  if (YES.test(words) && !ONLY_COURTESY.test(words)) return approve?.payload;
  return NO.test(words) ? deny?.payload : undefined;
}

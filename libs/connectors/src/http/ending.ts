// How a body or an event says that the reply is not whole, although the server answered 200.
import { isObject, type Json, type JsonObject } from '@greenroom/json';
import { usualFinishReason } from '@greenroom/models';
import { gap } from '../acts.ts';
import type { Act } from '../connector.ts';
import { isAboutTools, isBlank, kindOf, named } from '../service/leftovers.ts';

const AT_LIMIT = gap('cut', "A reply stopped at its model's token limit. Raise that limit in the agent.");
const FILTERED = gap(
  'filtered',
  "The provider of the agent's model withheld all or part of a reply. Look at its content filter.",
);

const FINISH_REASON = /^(finish|stop|done)_?reason$/i;
/** Finish reasons that are neither a limit nor a filter. An unknown one may be the agent's own word for success. */
const BROKE_OFF =
  /^(error|timeout|other|language|pause_turn|malformed_function_call|unexpected_tool_call|too_many_tool_calls)$/;
const METADATA = /^(meta|(response_?|message_?)?metadata|generation_?info)$/i;
/** Where APIs and frameworks put a model's answer that they pass on. */
const WRAPPER = /^(choices|candidates|delta|messages?|response|result|data|outputs?|raw)$/;

/** An event about the reply as a whole, such as `done`, `response.failed` or `workflow_finished`. */
const LAST_EVENT =
  /^(?:(?<subject>response|run|workflow|message|chat|stream)[._-]?)?(?<outcome>error|failed|incomplete|cancell?ed|abort(?:ed)?|done|end|final|finish(?:ed)?|completed?)$/i;
const FAILED = /^(error|failed|failure|timeout|timed.out)$/i;
const CUT = /^(incomplete|truncated)$/i;
/** An order may be cancelled or in progress too, so these count only where the status is certainly the reply's. */
const UNFINISHED = /^(cancell?ed|abort(ed)?|stopped|in_progress|queued)$/i;
/** A `status` beside such a field is that record's. */
const RECORD_ID = /^(order|payment|refund|transaction|invoice|ticket|booking|shipment|delivery)_?(id|number)$/i;

/** A body or an event. */
export interface Part {
  value: Json;
  /** Absent for a body. */
  event?: string;
  /** The objects on the way to its texts. */
  holders: JsonObject[];
  ignores: (name: string) => boolean;
}

export interface Trouble {
  /** The agent reports a failure, and not only a reply that stopped early. */
  isFailure: boolean;
  gap: Act;
}

const mayBeCut = (field: string, value: string): Act =>
  gap(
    'cut',
    `A reply has ${named(`${field}: ${value}`)}, so it may not be whole. Check the agent's logs. If that is not about the reply, add ${named(field)} to the agent's \`ignore\`.`,
  );

/** JSON turns an Error into `{}`. */
const isError = (value: Json = null): boolean => !isBlank(value) || (isObject(value) && !Object.keys(value).length);

const nameOf = ({ value, event }: Part): string => (event && event !== 'message' ? event : kindOf(value));

/** The gaps for each finish reason of a model that the part passes on. */
export function finishGaps({ value, holders, ignores }: Part): Act[] {
  const gaps = new Set<Act>();
  const seen = new Set<Json>();
  const search = (inner: Json): void => {
    if (Array.isArray(inner)) return inner.forEach(search);
    if (!isObject(inner) || seen.has(inner) || isAboutTools(inner)) return;
    seen.add(inner);
    for (const [key, field] of Object.entries(inner)) {
      if (WRAPPER.test(key) || METADATA.test(key)) search(field);
      else if (key === 'incomplete_details' && isObject(field) && field.reason === 'content_filter') gaps.add(FILTERED);
      else if (typeof field === 'string' && FINISH_REASON.test(key) && !ignores(key)) {
        const reason = usualFinishReason(field.replaceAll('-', '_'));
        if (reason === 'length') gaps.add(AT_LIMIT);
        else if (reason === 'content_filter') gaps.add(FILTERED);
        else if (BROKE_OFF.test(reason)) gaps.add(mayBeCut(key, field));
      }
    }
  };
  [value, ...holders].forEach(search);
  return [...gaps];
}

function troubleOf(object: JsonObject, isLastEvent: boolean, ignores: Part['ignores']): Trouble | undefined {
  const fields = Object.entries(object).filter(([key]) => !ignores(key));
  const status = fields.find(([key]) => key === 'status')?.[1];
  if (typeof status === 'string' && !fields.some(([key]) => RECORD_ID.test(key))) {
    const isRun = isLastEvent || object.object === 'response' || 'workflow_id' in object;
    if (FAILED.test(status) || CUT.test(status) || (isRun && UNFINISHED.test(status)))
      return { isFailure: FAILED.test(status), gap: mayBeCut('status', status) };
  }
  const metadata = fields.flatMap(([key, field]) =>
    METADATA.test(key) && isObject(field) ? Object.entries(field) : [],
  );
  const flag = [...fields, ...metadata].find(
    ([key, set]) => set === true && /^(is_?)?truncated$/i.test(key) && !ignores(key),
  );
  return flag && { isFailure: false, gap: mayBeCut(flag[0], 'true') };
}

/**
 * An error, a status or a flag that is about the reply. The same words describe orders, tools and steps, so they count
 * only on the way to a text, at the top of a body or of an unnamed event, and in an event that ends the reply.
 */
export function troubleIn(part: Part): Trouble | undefined {
  const { value, event, holders, ignores } = part;
  const name = nameOf(part);
  const { subject, outcome = '' } = LAST_EVENT.exec(name)?.groups ?? {};
  if ([FAILED, CUT, UNFINISHED].some((words) => words.test(outcome))) {
    const message = `A reply ended with ${named(name)}, so it may not be whole. Check the agent's logs.`;
    return { isFailure: FAILED.test(outcome), gap: gap('cut', message) };
  }
  if (ignores(name)) return undefined;
  const top = isObject(value) ? [value] : [];
  for (const object of [...top, ...holders]) {
    // Without a text there is nothing but the error, so `ignore` does not excuse it.
    const key = ['error', 'errors'].find((one) => isError(object[one]) && !(holders.length && ignores(one)));
    if (key) return { isFailure: true, gap: mayBeCut(key, '…') };
  }
  const own = [...(event === undefined || !name || outcome ? top : []), ...holders];
  if (subject) own.push(...top.flatMap(({ data, response }) => [data, response].filter(isObject)));
  for (const object of own) {
    const trouble = troubleOf(object, outcome !== '', ignores);
    if (trouble) return trouble;
  }
  return undefined;
}

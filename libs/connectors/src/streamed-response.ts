import { asText, isObject, type Json, type JsonObject } from '@greenroom/json';
import { holdsProse, readEvents, untilLastEvent, ValueBudget, type Reading } from '@greenroom/models';

/** A Response as servers really send it: anything may be missing. */
export interface ParsedResponse extends Reading {
  value: JsonObject;
  /** A stream had words in events that are not this API's. */
  hasUnreadEvents?: boolean;
}

const LAST_EVENT = /^response\.(completed|incomplete|failed)$/;
const SPEECH_DELTA = /^response\.(output_text|refusal|audio\.transcript)\.delta$/;
const INPUT_DELTA = /^response\.(function_call_arguments|mcp_call_arguments|custom_tool_call_input)\.delta$/;

export const untilResponseEnds = untilLastEvent(/"type": ?"response\.(completed|incomplete|failed)"/);

const objectsIn = (list: Json | undefined): JsonObject[] => (Array.isArray(list) ? list.filter(isObject) : []);

export const speechIn = ({ type, content }: JsonObject): string =>
  type === 'message'
    ? objectsIn(content)
        .map(({ text, refusal }) => asText(text ?? refusal ?? ''))
        .join('')
    : '';

const identityOf = ({ type, name, call_id: callId, id }: JsonObject) =>
  asText([type ?? null, name ?? null, callId ?? id ?? null]);

/** A stream's last event holds the whole response. What was streamed before it has been seen, even if it is left out. */
class Assembly {
  private readonly parsed: ParsedResponse = { value: {}, isCut: true };
  private readonly items = new Map<string, JsonObject>();
  private readonly texts = new Map<string, string>();
  private readonly budget = new ValueBudget();
  private error?: Json;

  add(event: JsonObject): void {
    const { item, delta, response } = event;
    const type = asText(event.type ?? '');
    const place = asText(event.output_index ?? event.item_id ?? '');
    const status = LAST_EVENT.exec(type)?.[1];
    if (type === 'error' || event.error) this.error ??= event.error ?? event;
    else if (status) {
      const value = isObject(response) ? response : {};
      this.parsed.value = status === 'completed' ? value : { ...value, status };
      this.parsed.isCut = false;
    } else if (isObject(item)) {
      this.budget.spend(item);
      this.items.set(place || identityOf(item), item);
    } else if (SPEECH_DELTA.test(type)) {
      if (!this.texts.has(place)) this.budget.spend(place);
      this.texts.set(place, (this.texts.get(place) ?? '') + asText(delta ?? ''));
    } else if (INPUT_DELTA.test(type)) {
      const call = this.items.get(place);
      const field = call?.type === 'custom_tool_call' ? 'input' : 'arguments';
      if (call) call[field] = asText(call[field] ?? '') + asText(delta ?? '');
    } else if (!type.startsWith('response.')) this.parsed.hasUnreadEvents ||= holdsProse(event);
  }

  response(): ParsedResponse {
    const { value } = this.parsed;
    const last = Array.isArray(value.output) ? value.output : [];
    const streamed = [...this.items.values()];
    const known = new Set(objectsIn(last).map(identityOf));
    const isLeftOut = (item: JsonObject) =>
      item.type !== 'message' && item.type !== 'reasoning' && !known.has(identityOf(item));
    const output = last.length ? [...last, ...streamed.filter(isLeftOut)] : streamed;

    const said = objectsIn(output).map(speechIn);
    const [each, all] = [new Set(said), said.join('')];
    const others = [...new Set([...this.texts.values(), ...streamed.map(speechIn)])].filter(
      (text) => text && !each.has(text),
    );
    // One search, however many texts there are.
    const text = others.join('');
    const unsaid = all.includes(text)
      ? []
      : [{ type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] }];
    return {
      ...this.parsed,
      value: { ...value, error: this.error ?? value.error ?? null, output: [...unsaid, ...output] },
    };
  }
}

export function assembleResponse(stream: string): ParsedResponse {
  const assembly = new Assembly();
  const { isCut, malformed } = readEvents(stream, (event) => assembly.add(event));
  const response = assembly.response();
  return { ...response, isCut: isCut ?? response.isCut, malformed };
}

// Reads an OTLP ExportTraceServiceRequest. Field numbers are those of opentelemetry/proto/trace/v1/trace.proto.
// Most of a batch is prompts and other people's traces, so only what is asked for is decoded.
import { BinaryReader, WireType } from '@bufbuild/protobuf/wire';
import { isObject, MAX_DEPTH, type Json, type JsonObject } from '@greenroom/json';

export interface OtlpSpan {
  id: string;
  parent?: string;
  name: string;
  scope: string;
  /** In milliseconds. */
  start: number;
  end: number;
  /** The message of its status, when that is an error. */
  error?: string;
  droppedAttributes: number;
  /** Each value is decoded when it is called for. */
  attributes: Map<string, () => Json>;
}

/** Is given each span's trace id, and the means to read the rest of it. */
export type SpanVisitor = (traceId: string, read: () => OtlpSpan) => void;

const STATUS_ERROR = 2;

/** A message's fields by number, as bytes or, for a varint, as a number. */
type Fields = (Buffer | bigint)[][];

function fieldsOf(message: Buffer | bigint | undefined): Fields {
  const fields: Fields = [];
  if (!Buffer.isBuffer(message)) return fields;
  const reader = new BinaryReader(message);
  while (reader.pos < reader.len) {
    const [number, type] = reader.tag();
    const value =
      type === WireType.Varint
        ? BigInt(reader.int64())
        : ((type === WireType.LengthDelimited ? reader.bytes() : reader.skip(type, number)) as Buffer);
    (fields[number] ??= []).push(value);
  }
  return fields;
}

function bytesAt(fields: Fields, number: number): Buffer | undefined {
  const value = fields[number]?.at(-1);
  return typeof value === 'bigint' ? undefined : value;
}

const textAt = (fields: Fields, number: number, encoding?: 'hex') => bytesAt(fields, number)?.toString(encoding) ?? '';
const numberAt = (fields: Fields, number: number) => Number(fields[number]?.at(-1) ?? 0);
const messagesAt = (fields: Fields, number: number) => (fields[number] ?? []).map(fieldsOf);
const messageAt = (fields: Fields, number: number) => fieldsOf(bytesAt(fields, number));

/** An integer that a number would round, such as a 64-bit id, becomes text with all its digits. */
const exactly = (integer: bigint | string): Json =>
  Number.isSafeInteger(Number(integer)) ? Number(integer) : String(integer);
const finite = (number: number): Json => (Number.isFinite(number) ? number : null);
const millisecondsOf = (nanoseconds: unknown) => Math.round(Number(nanoseconds) / 1000) / 1000 || 0;
const parentOf = (id: string) => (/[^0]/.test(id) ? id : undefined);

function protobufValue(value: Fields, depth = 0): Json {
  if (depth > MAX_DEPTH / 2) throw new RangeError('an attribute is nested too deeply');
  if (value[1]) return textAt(value, 1);
  if (value[2]) return numberAt(value, 2) !== 0;
  if (value[3]) return exactly(value[3][0] as bigint);
  if (value[4]) return finite(bytesAt(value, 4)!.readDoubleLE());
  if (value[5]) return messagesAt(messageAt(value, 5), 1).map((item) => protobufValue(item, depth + 1));
  if (!value[6]) return null;
  const pairs = messagesAt(messageAt(value, 6), 1);
  return Object.fromEntries(pairs.map((pair) => [textAt(pair, 1), protobufValue(messageAt(pair, 2), depth + 1)]));
}

function protobufSpan(span: Fields, scope: string): OtlpSpan {
  const status = messageAt(span, 15);
  const timeAt = (number: number) => millisecondsOf(bytesAt(span, number)?.readBigUInt64LE());
  return {
    id: textAt(span, 2, 'hex'),
    parent: parentOf(textAt(span, 4, 'hex')),
    name: textAt(span, 5),
    scope,
    start: timeAt(7),
    end: timeAt(8),
    error: numberAt(status, 3) === STATUS_ERROR ? textAt(status, 2) : undefined,
    droppedAttributes: numberAt(span, 10),
    attributes: new Map(messagesAt(span, 9).map((pair) => [textAt(pair, 1), () => protobufValue(messageAt(pair, 2))])),
  };
}

/** Throws if the bytes are not protobuf. */
export function readProtobuf(request: Buffer, visit: SpanVisitor): void {
  for (const resource of fieldsOf(request)[1] ?? []) {
    for (const scoped of messagesAt(fieldsOf(resource), 2)) {
      const scope = textAt(messageAt(scoped, 1), 1);
      for (const bytes of scoped[2] ?? []) {
        const span = fieldsOf(bytes);
        visit(textAt(span, 1, 'hex'), () => protobufSpan(span, scope));
      }
    }
  }
}

const objectOf = (value: Json | undefined): JsonObject => (isObject(value) ? value : {});
const objectsOf = (list: Json | undefined): JsonObject[] => (Array.isArray(list) ? list.filter(isObject) : []);
const textOf = (value: Json | undefined): string => (typeof value === 'string' ? value.toWellFormed() : '');

/** OTLP writes ids in hex, of either case. A plain protobuf-to-JSON printer writes base64, which ends in `=` here. */
function idOf(value: Json | undefined): string {
  const id = textOf(value);
  return id.endsWith('=') ? Buffer.from(id, 'base64').toString('hex') : id.toLowerCase();
}

function jsonValue(given: Json | undefined): Json {
  const { stringValue, boolValue, intValue, doubleValue, arrayValue, kvlistValue } = objectOf(given);
  if (stringValue != null) return textOf(stringValue);
  if (intValue != null) return typeof intValue === 'string' ? exactly(intValue) : finite(Number(intValue));
  if (doubleValue != null) return finite(Number(doubleValue));
  if (isObject(arrayValue)) return objectsOf(arrayValue.values).map(jsonValue);
  if (!isObject(kvlistValue)) return boolValue ?? null;
  return Object.fromEntries(objectsOf(kvlistValue.values).map(({ key, value }) => [textOf(key), jsonValue(value)]));
}

function jsonSpan(span: JsonObject, scope: string): OtlpSpan {
  const { code, message } = objectOf(span.status);
  return {
    id: idOf(span.spanId),
    parent: parentOf(idOf(span.parentSpanId)),
    name: textOf(span.name),
    scope,
    start: millisecondsOf(span.startTimeUnixNano),
    end: millisecondsOf(span.endTimeUnixNano),
    error: code === STATUS_ERROR || code === 'STATUS_CODE_ERROR' ? textOf(message) : undefined,
    droppedAttributes: Number(span.droppedAttributesCount ?? 0),
    attributes: new Map(objectsOf(span.attributes).map(({ key, value }) => [textOf(key), () => jsonValue(value)])),
  };
}

/** Throws if the value is not such a request. The caller has bounded its depth. */
export function readJson(request: Json, visit: SpanVisitor): void {
  if (!isObject(request) || !Array.isArray(request.resourceSpans ?? []))
    throw new TypeError('it needs a list `resourceSpans`');
  for (const scoped of objectsOf(request.resourceSpans).flatMap(({ scopeSpans }) => objectsOf(scopeSpans))) {
    const scope = textOf(objectOf(scoped.scope).name);
    for (const span of objectsOf(scoped.spans)) visit(idOf(span.traceId), () => jsonSpan(span, scope));
  }
}

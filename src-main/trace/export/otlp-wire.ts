// OTLP's JSON encoding: ids in hex, 64-bit numbers as text, enums as numbers.
import { hash } from 'node:crypto';
import type { Problem } from '../../protocol/problem';

/** A whole number is an integer, unless it is given as `{ double }`. */
type Value = string | number | boolean | string[] | { double: number | undefined } | undefined;
export type Attributes = Record<string, Value>;

export interface SpanEvent {
  name: string;
  at: number;
  attributes: Attributes;
}

export interface Span {
  /** Names it within its run. The run's own span has the empty key. */
  key: string[];
  parent?: string[];
  name: string;
  client?: boolean;
  start: number;
  end: number;
  attributes: Attributes;
  events?: SpanEvent[];
  error?: Problem | null;
  /** Another run that this one follows from. */
  linkedRun?: string;
}

const KIND = { internal: 1, client: 3 };
const STATUS_ERROR = 2;

/** Ids follow from the run, so that sending it twice makes no second trace. */
const hex = (parts: string[], length: number): string =>
  hash('sha256', JSON.stringify(parts)).slice(0, length);
const idsOf = (runId: string, key: string[]): { traceId: string; spanId: string } => ({
  traceId: hex([runId], 32),
  spanId: hex([runId, 'span', ...key], 16),
});
const nanoseconds = (at: number): string => String(BigInt(Math.round(at)) * 1_000_000n);

function encodeValue(value: Value): object | undefined {
  if (typeof value === 'string') return { stringValue: value };
  if (typeof value === 'boolean') return { boolValue: value };
  if (typeof value === 'number')
    return Number.isSafeInteger(value) ? { intValue: String(value) } : { doubleValue: value };
  if (Array.isArray(value)) return { arrayValue: { values: value.map(encodeValue) } };
  return value?.double === undefined ? undefined : { doubleValue: value.double };
}

export function encodeAttributes(attributes: Attributes): object[] {
  return Object.entries(attributes).flatMap(([key, given]) => {
    const value = encodeValue(given);
    return value ? [{ key, value }] : [];
  });
}

export function encodeSpan(runId: string, span: Span): object {
  const { key, parent, name, client, start, end, attributes, events, error, linkedRun } = span;
  return {
    ...idsOf(runId, key),
    parentSpanId: parent && idsOf(runId, parent).spanId,
    name,
    kind: client ? KIND.client : KIND.internal,
    startTimeUnixNano: nanoseconds(start),
    endTimeUnixNano: nanoseconds(Math.max(start, end)),
    attributes: encodeAttributes({ ...attributes, 'error.type': error?.code }),
    events: events?.map((event) => ({
      name: event.name,
      timeUnixNano: nanoseconds(event.at),
      attributes: encodeAttributes(event.attributes),
    })),
    links: linkedRun === undefined ? undefined : [idsOf(linkedRun, [])],
    status: error ? { code: STATUS_ERROR, message: error.message } : {},
  };
}

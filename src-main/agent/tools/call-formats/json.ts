// Calls that are written as JSON.
import { isRecord } from '../../../domain/record';
import { endOfBrackets } from '../../../models/arguments/brackets';
import { parseLoosely } from '../../../models/repair';
import type { ToolCall } from '../../../protocol/team/model';

export interface Read {
  calls: ToolCall[];
  /** Where the text goes on. */
  end: number;
}

const NAME_KEYS = ['name', 'tool', 'tool_name', 'function', 'function_name', 'action', 'recipient_name'];
const ARGUMENT_KEYS = ['arguments', 'parameters', 'args', 'params', 'input', 'tool_input', 'action_input'];
const WRAPPER_KEYS = ['tool_calls', 'tool_call', 'function_call', 'functionCall', 'function', 'tool_uses'];
const CLOSING_TAG = /<\/(tool_?calls?|function(_call)?)>|<[|｜]|\[TOOL_CALLS\]|<tool_call>/gi;

/** Matches a sticky pattern at one place. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

export function skip(pattern: RegExp, text: string, at: number): number {
  return at + (matchAt(pattern, text, at)?.[0].length ?? 0);
}

/** With no marker before it, a record that merely has a name is data. */
function callsInValue(value: unknown, marked: boolean): ToolCall[] {
  if (Array.isArray(value)) {
    const each = value.map((item) => callsInValue(item, marked));
    return marked || each.every((calls) => calls.length > 0) ? each.flat() : [];
  }
  if (!isRecord(value)) return [];
  const nameKey = NAME_KEYS.find((key) => typeof value[key] === 'string');
  if (nameKey === undefined) {
    const wrapper = WRAPPER_KEYS.find((key) => typeof value[key] === 'object');
    return wrapper ? callsInValue(value[wrapper], marked) : [];
  }
  const { [nameKey]: name, ...rest } = value;
  const argumentKey = ARGUMENT_KEYS.find((key) => key in rest);
  const isDefinition = 'description' in rest && argumentKey === 'parameters';
  const isData = argumentKey === undefined && nameKey === 'name' && Object.keys(rest).length > 0;
  if (!marked && (isDefinition || isData)) return [];
  const given = argumentKey === undefined ? rest : rest[argumentKey];
  const isWhole =
    typeof given === 'string' && given.startsWith('{') && endOfBrackets(given, 0) === given.length;
  return [{ name: String(name), arguments: (isWhole && parseLoosely(given)) || given }];
}

/** The JSON that opens at `start`. What breaks off stays a text, so that half of a file never passes for the whole. */
export function jsonAt(text: string, start: number): { value: unknown; end: number } {
  const whole = endOfBrackets(text, start);
  const end = whole ?? matchAt(CLOSING_TAG, text, start)?.index ?? text.length;
  const written = text.slice(start, end).trimEnd();
  // Small models often forget the last brace, after arguments that are complete.
  const lacksBrace = /[}]$/.test(written) && endOfBrackets(`${written}}`, 0) === written.length + 1;
  return { value: whole !== undefined || lacksBrace ? (parseLoosely(written) ?? written) : written, end };
}

export function readJsonCalls(text: string, start: number, marked: boolean): Read {
  const { value, end } = jsonAt(text, start);
  if (typeof value !== 'string') return { calls: callsInValue(value, marked), end };
  const name = /^[[\s]*\{\s*["']name["']\s*:\s*["']([^"']+)["']\s*,\s*["'](arguments|parameters)/.exec(
    value,
  )?.[1];
  return { calls: name ? [{ name, arguments: value }] : [], end };
}

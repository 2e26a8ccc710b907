// A check with one row of its table put in. A value stays text: also in a pattern, and in a command.
import { fail } from '../../../domain/problem';
import { type Fields, fillPrompt, namesIn } from '../../../domain/prompt-fields';
import { isRecord, mapValues, omit } from '../../../domain/record';
import type { Check, Expectations } from '../../../protocol/team/checks';
import { ShellValues } from './shell-values';

const BRACED = /\{[^{}\n]{1,200}\}/g;

const forPattern = (value: string): string => value.replace(/[\\^$.*+?()[\]{}|/-]/g, '\\$&');

/** Commands and patterns have braces of their own, so only the names of columns are filled. */
function fillCode(code: string, row: Fields, escape: (value: string, before: string) => string): string {
  return code.replace(BRACED, (written, at: number) =>
    code[at - 1] !== '$' && namesIn(written, row).found.length > 0
      ? escape(fillPrompt(written, row), code.slice(0, at))
      : written,
  );
}

function fillCommand(command: string, row: Fields): string {
  const values = new ShellValues();
  const filled = fillCode(command, row, values.refer);
  return values.assignments() + filled;
}

/** `source` names the row in an error. */
export function fillCase(check: Check, row: Fields, source: string): Check {
  const fill = (text: string): string => fillPrompt(text, row, source);
  const deep = (value: unknown): unknown => {
    if (typeof value === 'string') return fill(value);
    if (Array.isArray(value)) return value.map(deep);
    return isRecord(value) ? mapValues(value, deep) : value;
  };
  /** An expectation that takes only empty cells asks for nothing. */
  const isAsked = (value: unknown): value is string => {
    const { found } = namesIn(typeof value === 'string' ? value : '', row);
    return (
      value !== undefined && (found.length === 0 || found.some((name) => fill(`{${name}}`).trim() !== ''))
    );
  };
  const phrases = (list: string[]): string[] => list.filter(isAsked).map(fill);
  const { contains, lacks, matches, asks, never_asks, output, files, command, judge } = check.expect;
  const hops = (list: Expectations['asks']) =>
    list?.map(({ from, to }) => ({ from: fill(from), to: fill(to) })).filter(({ from, to }) => from && to);
  const expect: Expectations = {
    ...check.expect,
    contains: contains && phrases(contains),
    lacks: lacks && phrases(lacks),
    matches: isAsked(matches) ? fillCode(matches, row, forPattern) : undefined,
    asks: hops(asks),
    never_asks: hops(never_asks),
    output:
      output &&
      Object.fromEntries(
        Object.entries(output).flatMap(([field, value]) => (isAsked(value) ? [[field, deep(value)]] : [])),
      ),
    files: Array.isArray(files)
      ? phrases(files)
      : files &&
        Object.fromEntries(
          Object.entries(files).map(([path, has]) => [fill(path), phrases([has ?? []].flat())]),
        ),
    command: command && fillCommand(command, row),
    judge: isAsked(judge) ? fill(judge) : undefined,
  };
  const input = fill(check.input).trim();
  if (input === '') fail('bad_input', `${source} has no request.`);
  if (expectsSomething(check.expect) && !expectsSomething(expect))
    fail('bad_input', `${source} is empty where the check takes what to expect, so it could not fail.`);
  return { ...check, input, inputs: deep(check.inputs) as Check['inputs'], expect };
}

/** Whether any answer could fail it. Budgets do not count. */
export function expectsSomething(expect: Expectations): boolean {
  const others = omit(expect, 'max_tokens', 'max_messages', 'max_seconds');
  return Object.values(others).some((one) => one && Object.keys(one).length > 0);
}

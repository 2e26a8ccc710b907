// Calls that begin with a marker from a chat template, or with ReAct's "Action:".
import { isRecord } from '../../../domain/record';
import { type Read, jsonAt, matchAt, readJsonCalls, skip } from './json';
import { readPythonCalls } from './python';

export interface Format {
  /** Its first group, if it has one, is the tool's name. */
  marker: RegExp;
  read(text: string, at: number, name: string): Read;
}

const NAME = String.raw`([^\s<>"'{}[\]()|｜]{1,200})`;
/** Some models put a namespace before each tag. */
const PREFIX = String.raw`(?:\w{1,20}:|｜DSML｜)?`;
const SPACE_OR_FENCE = /\s*(```\w*\s*)?/y;
const PARAMETER = new RegExp(
  String.raw`\s*(?:<${PREFIX}parameter(?:=|\s+name=)["']?([^<>"']{1,200})["']?[^<>]{0,40}>|<arg_key>([^<]{1,200})</arg_key>\s*<arg_value>)`,
  'y',
);
const PARAMETER_END = new RegExp(
  `</${PREFIX}(?:parameter|arg_value)>|(?=\\n<parameter=|\\n</function>)`,
  'g',
);

/** One call in JSON or Python, or a list of them. */
export function readPlainCalls(text: string, at: number, marked: boolean): Read {
  return matchAt(/(\[\s*)?\{/y, text, at) ? readJsonCalls(text, at, marked) : readPythonCalls(text, at);
}

/** Values stay texts: only the tool's schema can say which are numbers. */
function readParameters(text: string, start: number, name: string): Read {
  const fields: [string, string][] = [];
  let end = start;
  for (let tag = matchAt(PARAMETER, text, end); tag; tag = matchAt(PARAMETER, text, end)) {
    const from = end + tag[0].length;
    const closing = matchAt(PARAMETER_END, text, from);
    if (!closing) return { calls: [{ name, arguments: [text.slice(start)] }], end: text.length };
    fields.push([tag[1] ?? tag[2] ?? '', text.slice(from, closing.index).replace(/^\n|\n$/g, '')]);
    end = closing.index + closing[0].length;
  }
  const isCall = fields.length > 0 || matchAt(/\s*<[/|｜]/y, text, end);
  return { calls: isCall ? [{ name, arguments: Object.fromEntries(fields) }] : [], end };
}

function readArguments(text: string, start: number, name: string): Read {
  const at = skip(SPACE_OR_FENCE, text, start);
  if (text[at] !== '{') return readParameters(text, start, name);
  const { value, end } = jsonAt(text, at);
  return {
    calls: [{ name, arguments: value }],
    end: at > skip(/\s*/y, text, start) ? skip(/\s*```/y, text, end) : end,
  };
}

const NAME_FIRST = new RegExp(
  String.raw`${NAME}(?:\[CALL_ID\]\w+)?(?:\[ARGS\]|(?=\s*(?:\{|<arg_key>|</tool_call>)))`,
  'y',
);

function readBody(text: string, start: number): Read {
  const at = skip(SPACE_OR_FENCE, text, start);
  const named = matchAt(NAME_FIRST, text, at);
  if (named) return readArguments(text, at + named[0].length, named[1] ?? '');
  const read: Read = { calls: [], end: start };
  for (let next = readPlainCalls(text, at, true); next.calls.length > 0;) {
    for (const call of next.calls) read.calls.push(call);
    read.end = next.end;
    next = readPlainCalls(text, skip(/[\s;,]*/y, text, next.end), true);
  }
  return at > skip(/\s*/y, text, start) ? { ...read, end: skip(/\s*```/y, text, read.end) } : read;
}

/** Whatever follows the input was made up, as the model has had no observation yet. */
function readActionInput(text: string, start: number, name: string): Read {
  const at = skip(SPACE_OR_FENCE, text, start);
  const line = matchAt(/.*/y, text, at)?.[0].trim() ?? '';
  const value = text[at] === '{' ? jsonAt(text, at).value : line.replace(/^"(.*)"$/, '$1');
  const isEmpty = !isRecord(value) && /^(none$|observation:)/i.test(line);
  return {
    calls: /^(final answer|none)$/i.test(name) ? [] : [{ name, arguments: isEmpty ? {} : value }],
    end: text.length,
  };
}

const pattern = (source: string): RegExp => new RegExp(source, 'y');

export const FORMATS: Format[] = [
  // Hermes, Qwen, GLM, Nemotron, Granite, Llama, Mistral, Liquid, Command R and Phi.
  {
    marker:
      /<(?:tool_?calls?|TOOLCALL|function_call)>|<\|(?:tool_call(?:_start)?|python_tag|START_ACTION)\|>|\[TOOL_CALLS\]|functools(?=\[)/y,
    read: readBody,
  },
  // Llama's custom tools, and Qwen's coders.
  { marker: pattern(`<function=["']?${NAME}["']?>`), read: readArguments },
  { marker: pattern(`<${PREFIX}invoke name=["']${NAME}["']>`), read: readArguments },
  // DeepSeek, before and since V3.1.
  {
    marker: pattern(`<[|｜]tool[▁_]call[▁_]begin[|｜]>function<[|｜]tool[▁_]sep[|｜]>${NAME}`),
    read: readArguments,
  },
  { marker: pattern(`<[|｜]tool[▁_]call[▁_]begin[|｜]>${NAME}<[|｜]tool[▁_]sep[|｜]>`), read: readArguments },
  // Kimi.
  {
    marker: pattern(String.raw`<\|tool_call_begin\|>${NAME}:\d+<\|tool_call_argument_begin\|>`),
    read: readArguments,
  },
  // Harmony, also where the server has left out its tokens.
  {
    marker: pattern(String.raw`to=functions\.${NAME}(?:[^{\n]{0,80}?<\|message\|>| (?:json|code)?(?=\{))`),
    read: readArguments,
  },
  {
    marker:
      /(?<![^\n])\*{0,2}Action\*{0,2}:\*{0,2} ?[`[]?([^\n`\]]{1,200})[`\]]? {0,4}\r?\n\s{0,8}\*{0,2}Action Input\*{0,2}:\*{0,2}/y,
    read: readActionInput,
  },
];

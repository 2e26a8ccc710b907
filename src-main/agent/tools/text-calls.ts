// Finds the calls that a model wrote into its text, where its server did not take them out.
import { findNamed } from '../../domain/names';
import { sentencesOf } from '../../domain/words/sentences';
import type { ToolCall } from '../../protocol/team/model';
import { type Read, matchAt, skip } from './call-formats/json';
import { FORMATS, readPlainCalls } from './call-formats/marked';

/** A place that holds no call may be read to the end of the text. The limit keeps the time linear. */
const MAX_MISSES = 50;
const MAX_MARKERS = 500;
const LEAD_IN_CHARS = 200;

/** Code and quotations, in which a marker is only shown. */
const SHOWN = /(?<![^\n])(?: {0,3}```[^]*?(?:\n {0,3}```|$)|> .*)|`[^`\n]+`|(?<![\w\\])"(?:[^"\\\n]|\\.)*"/;
const SHOWN_OR_MARKER = new RegExp(
  [`(${SHOWN.source})`, ...FORMATS.map(({ marker }) => marker.source)].join('|'),
  'g',
);
const EXPLAINS =
  /\b(for (example|instance)|an example|example( call)?:|e\.g\.|such as|looks? like|like (this|so)|would|you (can|could|should|must|write|send)|(format|syntax) is|(I|it|model|agent) (called|wrote|sent|used))/i;
const INTENDS =
  /\b(I['’]ll|I will|I['’]m going to|I am going to|I (need|have) to|I should|let me|let['’]s|calling)\b|^(thought|action|tool call):/im;

/** The last sentence before `at`, without tags. */
function leadIn(text: string, at: number): string {
  const before = text
    .slice(Math.max(0, at - LEAD_IN_CHARS), at)
    .replace(/<[^<>]*>/g, '')
    .trim();
  return sentencesOf(before, 'paragraph').at(-1) ?? '';
}

function markedCalls(text: string): Read {
  const calls: ToolCall[] = [];
  let [at, end, markers] = [0, 0, 0];
  for (let found; markers < MAX_MARKERS && (found = matchAt(SHOWN_OR_MARKER, text, at));) {
    const { index } = found;
    at = index + found[0].length;
    if (found[1] !== undefined) continue;
    markers += 1;
    const format = FORMATS.find(({ marker }) => matchAt(marker, text, index));
    const read = format?.read(text, at, matchAt(format.marker, text, index)?.[1]?.trim() ?? '');
    if (!read?.calls.length) continue;
    at = read.end;
    const lead = leadIn(text.slice(end, index), index - end);
    const isInSentence =
      lead !== '' && matchAt(/(\s*<[^<>]{1,40}>){0,3}(,| [a-z])/y, text, at) && !INTENDS.test(lead);
    const isExplained = calls.length === 0 && (isInSentence || (EXPLAINS.test(lead) && !INTENDS.test(lead)));
    if (isExplained) continue;
    for (const call of read.calls) calls.push(call);
    end = at;
  }
  return { calls, end };
}

/** The calls that follow each other from `start`, each bare or in a fence. */
function runOfCalls(text: string, start: number): Read {
  const run: Read = { calls: [], end: start };
  for (;;) {
    const at = skip(/[\s;,]*(```\w*\s*){0,2}/y, text, run.end);
    const format = FORMATS.find(({ marker }) => matchAt(marker, text, at));
    const marker = format && matchAt(format.marker, text, at);
    const next = marker
      ? format.read(text, at + marker[0].length, marker[1] ?? '')
      : readPlainCalls(text, at, false);
    if (next.calls.length === 0) return { ...run, end: skip(/[\s;]*(```\s*)?/y, text, run.end) };
    for (const call of next.calls) run.calls.push(call);
    run.end = skip(/(\s*<[/|][^<>]{1,40}>){0,3}/y, text, next.end);
  }
}

/** With no marker, a call must be all that the text holds, or follow a sentence that announces it. */
function unmarkedCalls(text: string, isTool: (name: string) => boolean): ToolCall[] {
  const openings = /(?<=^|\n {0,8}|[:.] )(?:```|[[{]|[\w.-]{1,200}\()/g;
  let [at, misses] = [0, 0];
  for (let found; misses < MAX_MISSES && (found = matchAt(openings, text, at)); misses += 1) {
    const { index } = found;
    const lead = leadIn(text, index);
    const isForTools = matchAt(/```tool_(code|call)/y, text, index) !== null;
    const isAnnounced = (isForTools || INTENDS.test(lead)) && !EXPLAINS.test(lead);
    if (index === 0 || isAnnounced) {
      const { calls, end } = runOfCalls(text, index);
      // Code that merely begins with a call goes on in its fence.
      const isOver =
        end === text.length ||
        (isAnnounced && (found[0] !== '```' || text.slice(index, end).trimEnd().endsWith('```')));
      if (calls.length > 0 && isOver && calls.every(({ name }) => isTool(name))) return calls;
    }
    at = Math.max(index + 1, skip(/```[^]*?(\n {0,3}```|$)/y, text, index));
  }
  return [];
}

/**
 * The calls in a reply's text, in order. An answer that explains or quotes a call has none. A call in a template's
 * markers counts even if there is no such tool, so that the model can be told; any other must name one of `toolNames`.
 * Arguments that break off are given in a form that `checkArguments` refuses.
 */
export function callsInText(text: string, toolNames: string[]): { name: string; arguments: unknown }[] {
  if (toolNames.length === 0) return [];
  const toolFor = (name: string): string | undefined =>
    findNamed(name, toolNames, (one) => [one]) ??
    findNamed(name.replace(/^(functions?|tools?|default_api)\./, ''), toolNames, (one) => [one]);
  const said = text.replace(/^\s*<think>[^]*?(<\/think>|$)/, '').trim();
  const { calls } = markedCalls(said);
  const found = calls.length > 0 ? calls : unmarkedCalls(said, (name) => toolFor(name) !== undefined);
  return found.map((call) => ({ name: toolFor(call.name) ?? call.name, arguments: call.arguments }));
}

const OPENING =
  /\s*(<think>\s*<\/think>|<(tool_response|tool_result|final_answer)>|\[TOOL_RESULTS\]|<\|START_(RESPONSE|TEXT)\|>|(<\|(im_start|start)\|>|<start_of_turn>)(assistant|model)|<\|start_header_id\|>assistant<\|end_header_id\|>|<\|assistant\|>|<\|channel\|>final<\|message\|>)/y;
const CLOSING =
  /(<\/(tool_response|tool_result|final_answer)>|\[\/TOOL_RESULTS\]|<\|(END_(RESPONSE|TEXT)|im_end|eot_id|eom_id|end|return|endoftext|end_of_text)\|>|<end_of_turn>|<｜end▁of▁sentence｜>)$/;
const LONGEST_TAG = 40;

/** An answer without the tags of a chat template around it. Tags within it are part of what it says. */
export function withoutTemplateTags(text: string): string {
  let start = 0;
  while (matchAt(OPENING, text, start)) start = OPENING.lastIndex;
  let rest = text.slice(start).trim();
  for (let tag; (tag = CLOSING.exec(rest.slice(-LONGEST_TAG)));)
    rest = rest.slice(0, -tag[0].length).trimEnd();
  return rest === text.trim() ? text : rest;
}

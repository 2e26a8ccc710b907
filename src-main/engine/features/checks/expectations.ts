import { dirname } from 'node:path';
import { runInNewContext } from 'node:vm';
import { parseJson } from '../../../domain/attempt';
import { modeOf } from '../../../domain/features/modes';
import { asText, textOf } from '../../../domain/messages';
import { resolveAgent } from '../../../domain/names';
import { describeProblem } from '../../../domain/problem';
import { isRecord } from '../../../domain/record';
import { fieldAt } from '../../../domain/routing/routes';
import { chosenFolderOf } from '../../../domain/run/chosen-folder';
import { outputOf, stageOutputsOf } from '../../../domain/run/output';
import type { RunState } from '../../../domain/run/run-state';
import { clipped, counted, duration } from '../../../domain/words/figures';
import { USER } from '../../../protocol/hiacp';
import { CHECK_VERSION, type Check, type Expectations, type Hop } from '../../../protocol/team/checks';
import { shownPath } from '../../../workspace/paths';

/** A pattern can backtrack for ever, and this runs on the host's main thread. */
const PATTERN_MS = 500;
const NAME_CHARS = 60;
/** A model's next run is seldom as long as its last. */
const BUDGET_FACTOR = 2;

export const plain = (text: string): string => text.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ');

export const tokensOf = (state: RunState): number => state.inputTokens + state.outputTokens;

/** Who asked whom, each pair once. A refused request was never taken up, and helpers have no lasting name. */
export function hopsOf({ tasks, helpers }: RunState): Hop[] {
  const hops = [...tasks.values()]
    .filter(({ via, reply }) => via !== 'revise' && reply?.performative !== 'REFUSE')
    .map(({ request, agentId }) => ({ from: request.sender_id, to: agentId }))
    .filter(({ from, to }) => [from, to].every((id) => id !== USER && !helpers.has(id)));
  return [...new Map(hops.map((hop) => [JSON.stringify(hop), hop])).values()];
}

/** A check that this run passes. What the answer must say is left to the user. */
export function draftCheck(state: RunState): Check {
  const { prompt, to, team, team_path, inputs } = state.start;
  const folder = chosenFolderOf(state.start);
  const words = Array.from(prompt.replace(/\s+/g, ' ').trim());
  const answers = [...state.tasks.values()].flatMap(({ agentId, reply }) =>
    agentId === USER && reply?.performative === 'INFORM' ? [textOf(reply)] : [],
  );
  const asks = hopsOf(state);
  return {
    version: CHECK_VERSION,
    name: words.length > NAME_CHARS ? `${words.slice(0, NAME_CHARS - 1).join('')}…` : words.join(''),
    input: prompt,
    ...(to !== team.lead && { to }),
    ...(inputs && { inputs }),
    ...(folder && { workspace: shownPath(folder, dirname(team_path)) || '.' }),
    ...(modeOf(state) !== 'ask' && { mode: modeOf(state) }),
    ...(answers.length > 0 && { answers }),
    expect: {
      ...(asks.length > 0 && { asks }),
      ...(tokensOf(state) > 0 && { max_tokens: Math.ceil((tokensOf(state) * BUDGET_FACTOR) / 500) * 500 }),
      max_messages: state.messageIds.size * BUDGET_FACTOR,
    },
  };
}

function* judgeAnswer(
  { contains = [], lacks = [], matches }: Expectations,
  answer: string,
): Iterable<string> {
  const said = plain(answer);
  for (const phrase of contains)
    if (!said.includes(plain(phrase))) yield `The answer does not contain "${phrase}".`;
  for (const phrase of lacks) if (said.includes(plain(phrase))) yield `The answer contains "${phrase}".`;
  if (matches === undefined) return;
  try {
    const given = { pattern: new RegExp(matches, 'i'), answer };
    if (!runInNewContext('pattern.test(answer)', given, { timeout: PATTERN_MS }))
      yield `The answer does not match /${matches}/.`;
  } catch {
    yield `/${matches}/ takes too long to match. Make it simpler.`;
  }
}

/** A table's cell is text, whatever the field is. */
function isLike(found: unknown, wanted: unknown): boolean {
  const meant =
    typeof wanted === 'string' && typeof found !== 'string'
      ? (parseJson(wanted.toLowerCase()) ?? wanted)
      : wanted;
  if (Array.isArray(meant))
    return (
      Array.isArray(found) &&
      found.length === meant.length &&
      meant.every((one, at) => isLike(found[at], one))
    );
  if (isRecord(meant) && isRecord(found)) {
    const fields = new Map(Object.entries(found).map(([key, value]) => [key.toLowerCase(), value]));
    return Object.entries(meant).every(([key, one]) => isLike(fields.get(key.toLowerCase()), one));
  }
  return plain(asText(found ?? '')).trim() === plain(asText(meant ?? '')).trim();
}

/** A field is looked for in the answer, and then in the results that the answer came by, such as a label. */
function* judgeOutput({ output = {} }: Expectations, state: RunState, answer: string): Iterable<string> {
  const results = [
    outputOf(state) ?? parseJson(answer),
    ...Object.values(stageOutputsOf(state)).toReversed(),
  ];
  for (const [field, wanted] of Object.entries(output)) {
    const found = results.map((result) => fieldAt(result, field)).find((value) => value !== undefined);
    const shown = (value: unknown): string => clipped(JSON.stringify(value));
    if (isLike(found, wanted)) continue;
    yield found === undefined
      ? `The output has no field "${field}". It should be ${shown(wanted)}.`
      : `"${field}" is ${shown(found)}, and should be ${shown(wanted)}.`;
  }
}

function* judgeHops({ asks = [], never_asks = [] }: Expectations, state: RunState): Iterable<string> {
  const hops = hopsOf(state);
  const agents = [...state.agents.values()];
  for (const hop of [...asks, ...never_asks]) {
    const [from, to] = [resolveAgent(hop.from, agents), resolveAgent(hop.to, agents)];
    if (!from.ok) yield from.problem.message;
    else if (!to.ok) yield to.problem.message;
    else {
      const happened = hops.some((one) => one.from === from.value.id && one.to === to.value.id);
      if (happened !== asks.includes(hop))
        yield `${state.nameOf(from.value.id)} ${happened ? 'asked' : 'did not ask'} ${state.nameOf(to.value.id)}.`;
    }
  }
}

/** What of its budget a run has overspent so far. */
export function* judgeBudget(expect: Expectations, state: RunState, milliseconds: number): Iterable<string> {
  const { max_tokens = Infinity, max_messages = Infinity, max_seconds = Infinity } = expect;
  const over = (used: string, budget: number): string =>
    `The run took ${used}, and its budget is ${budget.toLocaleString('en')}.`;
  if (tokensOf(state) > max_tokens) yield over(counted(tokensOf(state), 'token'), max_tokens);
  if (state.messageIds.size > max_messages)
    yield over(counted(state.messageIds.size, 'message'), max_messages);
  if (milliseconds > max_seconds * 1000) yield over(duration(milliseconds), max_seconds);
}

/** Each expectation that a finished run's events show to be unmet, in words. */
export function judge(expect: Expectations, state: RunState, milliseconds: number): string[] {
  const { answer = null, error } = state.finished ?? {};
  if (answer === null) return [`The run gave no answer. ${error ? describeProblem(error) : ''}`.trim()];
  const unmet = [
    judgeAnswer(expect, answer),
    judgeOutput(expect, state, answer),
    judgeHops(expect, state),
    judgeBudget(expect, state, milliseconds),
  ];
  return [...new Set(unmet.flatMap((sentences) => [...sentences]))];
}

// What a model may choose from in constrained mode. What would be a mistake now is not on the menu.
import { limitedTo } from '../../../models/schemas';
import { BUILT_IN_NAMES } from '../../../protocol/team/skill';
import { fileNameOf } from '../../../domain/files/attached';
import { textOf } from '../../../domain/messages';
import { isItem } from '../../../domain/run/output';
import { RUN_TEST } from '../../../domain/run/verify';
import { asksWithoutEdge } from '../../../domain/team/agents';
import { propertiesOf, requiredOf } from '../../../models/repair';
import { UPDATE_PLAN } from '../../../protocol/events/plan';
import type { Teammate } from '../../../protocol/frames/agent';
import { USER } from '../../../protocol/hiacp';
import type { JsonSchema, ToolSpec } from '../../../protocol/team/model';
import { DRAW_CHART } from '../../../protocol/team/skill';
import { READ_MORE } from '../../context/budget';
import { asksHowTo, ordersOnlySaving, ordersSaving, unconditional } from '../../orders';
import { ASK, HANDOFF } from '../../tools/names';
import type { Done, Progress } from '../../tools/progress';
import { resultText, succeeded } from '../../tools/results';
import type { Toolbox } from '../../tools/toolbox';
import type { TaskParts } from '../strategy';
import { fileNamesIn, pathsIn } from '../../tools/file-names';
import { withFoundAgents } from './found-agents';
import { FOLLOWS, longArgumentOf } from './long-argument';
import { ASKS_FOR_CHART, withSeenTables } from './tables';

const ADDRESS = /https?:\/\/[^\s"'<>\\]+[^\s"'<>\\.,;:!?]/g;
const MOST_ADDRESSES = 30;

export interface Menu {
  teammates: Teammate[];
  /** One that is marked `once` has one call in a plan. */
  tools: (ToolSpec & { once?: boolean })[];
}

/** A small model fills a team tool's options with nonsense, and has no way to write a second long text. */
function withFewerOptions(schema: JsonSchema, isSkill: boolean): JsonSchema {
  const required = requiredOf(schema);
  const kept = Object.entries(propertiesOf(schema)).filter(
    ([key, property]) =>
      required.includes(key) || (isSkill ? !Object(property).contentMediaType : required.length === 0),
  );
  return schema.properties ? { ...schema, properties: Object.fromEntries(kept) } : schema;
}

/** The options of built-in skills that a small model fills in with guesses, and the words in a task that call for each. */
const ON_REQUEST: Record<string, RegExp> = {
  from_line: /\blines? \d/i,
  to_line: /\blines? \d/i,
  background: /\bbackground\b/i,
  regex: /\bregexp?\b|regular expression/i,
};

function withRequestedOptions(schema: JsonSchema, request: string): JsonSchema {
  const kept = Object.entries(propertiesOf(schema)).filter(([key]) => ON_REQUEST[key]?.test(request) ?? true);
  return { ...schema, properties: Object.fromEntries(kept) };
}

const ASKS_FOR_UNDO = /\b(undo|revert|(take|roll|put)\b.{0,60}\bback)\b/i;

/** The tools as the prompt lists them. */
export function toolsOf(toolbox: Toolbox): ToolSpec[] {
  const { agent } = toolbox.connection.brief;
  const request = textOf(toolbox.connection.request);
  // Teammates are asked by name, and tests that verify the work are run unasked.
  const needless: (string | false)[] = [
    !asksWithoutEdge(agent) && ASK,
    agent.verify?.trim() === RUN_TEST && RUN_TEST,
  ];
  // A plan or an undo would be chosen in the place of the work.
  needless.push(UPDATE_PLAN, !ASKS_FOR_UNDO.test(request) && 'undo_change');
  needless.push(toolbox.hasBuiltIn(DRAW_CHART) && !ASKS_FOR_CHART.test(request) && DRAW_CHART);
  const specs = toolbox.specs().filter(({ name }) => !needless.includes(name));
  return specs.map((spec) => {
    const skill = toolbox.skills.find(({ name }) => name === spec.name);
    const parameters = withFewerOptions(spec.parameters, skill !== undefined);
    const isBuiltIn = skill?.source === 'builtin';
    return { ...spec, parameters: isBuiltIn ? withRequestedOptions(parameters, request) : parameters };
  });
}

/** A small model is never content, so the rounds in which a teammate can have answered are few. */
const MOST_ANSWERS: Record<Teammate['work'], number> = { writes: 1, acts: 2, looks_up: 5 };

/** Until somebody else has brought something new, a teammate is not asked again after a failure, or a small model's after its work. */
function isSpent(mate: Teammate, { rounds }: Progress, isSmall: boolean): boolean {
  const answers = rounds.filter((round) =>
    round.some(({ teammate, outcome }) => teammate?.id === mate.id && succeeded(outcome)),
  );
  if (isSmall && answers.length >= MOST_ANSWERS[mate.work]) return true;
  let asked = 0;
  for (const round of rounds.toReversed()) {
    const own = round.findLastIndex(({ teammate }) => teammate?.id === mate.id);
    if (round.slice(own + 1).some(({ outcome }) => succeeded(outcome))) return false;
    const call = round[own];
    if (!call) continue;
    if (!succeeded(call.outcome)) return true;
    // One that looks things up may be needed for a fact that its first answer led to.
    if (!isSmall || mate.work !== 'looks_up' || ++asked > 2) return isSmall;
  }
  return false;
}

/** A later page would be a guess, until a result or the task has spoken of pages. */
function withoutPage(spec: ToolSpec, { assignment, toolbox }: TaskParts): ToolSpec {
  const isBuiltIn = toolbox.hasBuiltIn(spec.name);
  const hasCalled = toolbox.progress.calls.some(({ name }) => name === spec.name);
  const { page, ...properties } = propertiesOf(spec.parameters);
  const mayGuess = isBuiltIn && page !== undefined && !hasCalled && !/\bpages? \d/i.test(assignment.task);
  return mayGuess ? { ...spec, parameters: { ...spec.parameters, properties } } : spec;
}

/** For each item of a list, a small model would begin with the first file that the whole request names. */
function withOwnFiles({ name, parameters }: ToolSpec, { assignment, connection }: TaskParts): JsonSchema {
  if (name !== 'write_file' || !isItem(connection.request)) return parameters;
  const own = pathsIn(assignment.task);
  const asked = pathsIn(assignment.material ?? '');
  const isOneOfSeveral =
    own.some((path) => asked.includes(path)) && asked.some((path) => !own.includes(path));
  return isOneOfSeveral ? limitedTo(parameters, 'path', own) : parameters;
}

/** An address is one that has been seen, if any has. A long text is left for a call of its own. */
function parametersOf(spec: ToolSpec, task: TaskParts): JsonSchema {
  const { assignment, conversation } = task;
  const long = longArgumentOf(spec);
  if (long) return limitedTo(withOwnFiles(spec, task), long, [FOLLOWS]);
  if (spec.name !== 'fetch_url') return spec.parameters;
  const texts = [...conversation.transcript.texts, assignment.task];
  const seen = [...new Set(texts.flatMap((text) => text.match(ADDRESS) ?? []))].slice(-MOST_ADDRESSES);
  return seen.length > 0 ? limitedTo(spec.parameters, 'url', seen) : spec.parameters;
}

/** A small model fills a list with copies of a call that it has little to say about. */
function isCalledOnce(spec: ToolSpec, toolbox: Toolbox): boolean {
  return longArgumentOf(spec) !== undefined || !toolbox.skill(spec.name).ok;
}

const isLookup = ({ skill, teammate }: Done): boolean =>
  skill?.effect === 'read' || teammate?.work === 'looks_up';

/** Whether there were lookups, and none of them has brought anything. */
export function isEmptyHanded({ calls }: Progress): boolean {
  return calls.length > 0 && calls.every((call) => isLookup(call) && !succeeded(call.outcome));
}

/** Reading on is left out. It comes and goes with the prompt's size, which must not change a task's path on replay. */
export function namesOn({ teammates, tools }: Menu): string[] {
  return [
    ...teammates.map(({ id }) => id),
    ...tools.map(({ name }) => name).filter((name) => name !== READ_MORE),
  ];
}

/** With `everyone`, there is new work for teammates who have done theirs. */
export function menuOf(task: TaskParts, everyone: boolean): Menu {
  const { toolbox, connection } = task;
  const { progress } = toolbox;
  const unasked = progress.unasked();
  const hasRead = progress.calls.some(({ name }) => name === 'read_document');
  const hasHits = progress.lastRound.some(
    ({ name, outcome }) => name === 'web_search' && resultText(outcome).includes('"url"'),
  );
  const hidden = [
    // Before any work, a handoff is a question of its own.
    (unasked.length > 0 || progress.rounds.length === 0) && HANDOFF,
    // The old text of an edit would be a guess.
    !hasRead && toolbox.skill('read_document').ok && 'edit_file',
    // What the snippets lack is on their pages.
    hasHits && toolbox.skill('fetch_url').ok && 'web_search',
  ];
  // Asked how a file is saved, a small model saves one.
  if (!everyone && asksHowTo(task.assignment.task))
    hidden.push(
      ...toolbox.skills.flatMap(({ name, effect, source }) =>
        source === 'builtin' && effect !== 'read' ? name : [],
      ),
    );
  const tools = toolsOf(toolbox)
    .filter(({ name }) => !hidden.includes(name))
    .map((spec) => ({
      ...spec,
      parameters: parametersOf(withoutPage(spec, task), task),
      once: isCalledOnce(spec, toolbox),
    }))
    .flatMap((tool) => withSeenTables(tool, task))
    .flatMap((tool) => withFoundAgents(tool, task));
  // Without the facts, a teammate who cannot look them up would make them up.
  const useful = connection.brief.delegates.filter(
    (mate) =>
      everyone ||
      !progress.planned ||
      (!isSpent(mate, progress, task.conversation.isSmall) &&
        (mate.work === 'looks_up' || !isEmptyHanded(progress))),
  );
  return { teammates: unasked.length > 0 ? unasked : useful, tools };
}

const ABOUT_NUMBERS =
  /math|calcul|arithm|algebra|\bsums?\b|number|statist|account|financ|analy[sz]|analyst|logic|puzzle/i;

/**
 * What could be made for a calculation: a skill of the user's own, or a teammate that has one or speaks of numbers. Given
 * any other, a small model sends a sum off to be searched for on the web.
 */
export function forCalculations({ teammates, tools }: Menu, { toolbox }: TaskParts): Menu {
  return {
    teammates: teammates.filter(
      ({ id, name, description, skills }) =>
        ABOUT_NUMBERS.test(`${id} ${name} ${description}`) ||
        skills.some((one) => !BUILT_IN_NAMES.includes(one)),
    ),
    tools: tools.filter(({ name }) =>
      toolbox.skills.some((one) => one.name === name && one.source !== 'builtin'),
    ),
  };
}

/** Whether a sentence says to use the tool, with no condition. */
function orders(instructions: string, name: string): boolean {
  const phrases = ['with', 'call', 'use', 'using'].map((word) => `${word} ${name.toLowerCase()}`);
  return unconditional(instructions).some((sentence) =>
    phrases.some((one) => sentence.toLowerCase().includes(one)),
  );
}

const SAVING = /\b(save|store)\b|\b(write|put)\b.{0,80}(?<!according) (in)?to /i;

/** Whether a sentence says to save the work in a file that it names, with no condition. */
const ordersAFile = (instructions: string): boolean =>
  unconditional(instructions).some((sentence) => SAVING.test(sentence) && pathsIn(sentence).length > 0);

const ORDERS_A_COMMAND = /^((please|now|just|(can|could|would) you),? )*(run|execute) (?!through|me\b|by\b)/i;

/** The task, without the attached files that have been read for it. */
const withoutAttached = ({ assignment, toolbox }: TaskParts): string =>
  toolbox.progress.attached.reduce(
    (text, path) => text.replaceAll(path, '').replaceAll(fileNameOf({ path }), ''),
    assignment.task,
  );

/** Whether the task names files, and all of them are attached and have been read. */
export function hasItsFiles(task: TaskParts): boolean {
  const rest = withoutAttached(task);
  return rest !== task.assignment.task && fileNamesIn(rest).length === 0;
}

/**
 * The first menu of an agent that must use a tool. One whose task begins with an order to run or save something does that,
 * one whose task names an unread file begins by reading, and one whose task names a tool begins with that.
 * One whose instructions say which tools to use gets those, and whatever only reads or asks. One whose
 * instructions say where to save its work must act too, as must one whose user says to save it.
 */
export function firstMenu({ teammates, tools }: Menu, task: TaskParts): Menu | undefined {
  const { connection, toolbox, assignment } = task;
  const reads = ({ name }: ToolSpec): boolean =>
    toolbox.skills.some((one) => one.name === name && one.effect === 'read');
  const runners = tools.filter(({ name }) => name === 'run_command' || name === RUN_TEST);
  if (ORDERS_A_COMMAND.test(assignment.task) && runners.length > 0) return { teammates: [], tools: runners };
  const reader = tools.filter(({ name }) => name === 'read_document');
  const named = fileNamesIn(withoutAttached(task));
  const inTask = named.length > 0;
  const writer = tools.filter(({ name }) => name === 'write_file');
  const onlySaves = named.length === 1 && ordersOnlySaving(assignment.task.split('\n\n')[0] ?? '');
  if (onlySaves && writer.length > 0) return { teammates: [], tools: writer };
  if (inTask && reader.length > 0) return { teammates, tools: reader };
  const asked = tools.filter(({ name }) => name.includes('_') && orders(assignment.task, name));
  if (asked.length > 0) return { teammates: [], tools: asked };
  if (hasItsFiles(task)) return undefined;
  const { instructions = '' } = connection.brief.agent;
  const ordered = tools.filter(({ name }) => orders(instructions, name));
  const userWantsFile = connection.request.sender_id === USER && ordersSaving(assignment.task);
  const mustSave = toolbox.hasBuiltIn('write_file') && (userWantsFile || ordersAFile(instructions));
  if (ordered.length === 0 && inTask) return tools.length > 0 ? { teammates, tools } : undefined;
  // There is nothing to test yet, and a file to read would be a guess.
  const early = [RUN_TEST, pathsIn(`${instructions} ${assignment.material}`).length <= 1 && 'read_document'];
  if (ordered.length === 0)
    return mustSave ? { teammates, tools: tools.filter(({ name }) => !early.includes(name)) } : undefined;
  // A team tool, such as a vote, is the way in which it is to ask its teammates.
  const asksByTool = ordered.some(({ name }) => !toolbox.skill(name).ok);
  return {
    teammates: asksByTool ? [] : teammates,
    tools: tools.filter((one) => ordered.includes(one) || reads(one)),
  };
}

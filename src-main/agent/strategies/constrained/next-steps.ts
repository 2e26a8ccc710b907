// Which question a model is asked next, if any.
import { USER } from '../../../protocol/hiacp';
import { READ_DOCUMENT } from '../../../protocol/team/skill';
import { capabilitiesOf } from '../../model/capabilities';
import { ASK, HANDOFF, VOTE } from '../../tools/names';
import { type Done, filesOf } from '../../tools/progress';
import { allFailed, succeeded } from '../../tools/results';
import type { TaskParts } from '../strategy';
import { type Decided, ask, choose, requestOf } from './ask';
import { checkSchema, planSchema } from './decision';
import { findings, hasWrittenAll, looksUpForTeammate } from './ending';
import { mayBeExample } from './example';
import { pathsIn } from '../../tools/file-names';
import { agentsFoundIn } from './found-agents';
import { FOLLOWS, pathIn } from './long-argument';
import { type Menu, firstMenu, forCalculations, hasItsFiles, isEmptyHanded, menuOf, namesOn } from './menu';
import { withGapsFilled } from './plan-gaps';
import * as questions from './questions';
import { menuAfterRefusal } from './read-first';
import { dueTableTool, firstLooks, whichQuery } from './tables';
import { meetOrder, saveAsGiven, saveLastAnswer } from './unmet-orders';

/** After this many rounds in a row in which nothing worked, the model answers with what it has. */
const MOST_FAILED_ROUNDS = 3;
const WRITE_FILE = 'write_file';
const ASKS_WHO = /^\W*(who|which|list|is there|are there)\b/i;

const failedWith = (round: Done[], ...codes: string[]): boolean =>
  round.some(({ outcome }) => outcome.kind === 'error' && codes.includes(outcome.problem.code));

function plan(task: TaskParts, menu: Menu): Promise<Decided> {
  return ask(task, questions.whichSteps(menu), planSchema(menu));
}

/** Whether the task is somebody else's is asked once, before any work on it. */
async function handOff(task: TaskParts): Promise<Decided | undefined> {
  const ids = task.connection.brief.handoffs.map(({ id }) => id);
  if (ids.length === 0) return undefined;
  const found = await choose(task, questions.whoTakesOver(ids), [...ids, 'none']);
  const calls = [{ name: HANDOFF, arguments: { target_agent_id: found.choice } }];
  return ids.includes(found.choice ?? '') ? { ...found, calls } : found;
}

/** The model answers by itself, unless it says that something on the menu is made for the task. */
async function planIfFitting(
  task: TaskParts,
  menu: Menu,
  question: (names: string[]) => string,
): Promise<Decided | undefined> {
  const names = namesOn(menu);
  if (names.length === 0) return undefined;
  const found = await choose(task, question(names), [...names, 'none']);
  return names.includes(found.choice ?? '') ? plan(task, menu) : found;
}

/** The attached files stand in the prompt, so the task goes on as after a read. */
async function afterAttached(task: TaskParts, { teammates, tools }: Menu): Promise<Decided | undefined> {
  const menu = { teammates, tools: tools.filter(({ name }) => name !== READ_DOCUMENT) };
  if (namesOn(menu).length === 0) return undefined;
  return ask(task, questions.whetherDone(menu, requestOf(task)), checkSchema(menu));
}

/** In a chat that has begun, a few figures and a question more often go on from an earlier turn. */
async function kindOf(task: TaskParts, kinds: questions.Kind[]): Promise<Decided> {
  const { connection, assignment } = task;
  const standsAlone = connection.brief.history.length === 0 && !assignment.material;
  if (
    standsAlone &&
    questions.mayBeWordProblem(assignment.task) &&
    (await capabilitiesOf(connection)).small
  ) {
    const found = await choose(task, questions.WHETHER_WORD_PROBLEM, ['no', 'yes']);
    if (found.choice === 'yes') return { ...found, choice: 'calculation' };
    if (found.choice === undefined) return found;
  }
  return choose(task, questions.whichKind(kinds), kinds);
}

/** The first decision. What needs facts, or must pass a command, cannot be answered from nothing. */
async function begin(task: TaskParts, menu: Menu): Promise<Decided | undefined> {
  const { connection, assignment, verifier, conversation, toolbox } = task;
  const { request, brief } = connection;
  // After a fork that changed the agent, the rules below would put other questions than the journal answers.
  while (conversation.isRecordedTwice('constrained')) {
    const recorded = await ask(task, '', {});
    if (recorded.choice === undefined) return recorded;
  }
  const isEmpty = namesOn(menu).length === 0;
  if (conversation.recordedNext?.mode === 'text' || (isEmpty && brief.handoffs.length === 0))
    return undefined;
  const first = assignment.options ? undefined : firstMenu(menu, task);
  const mustAct = first || verifier || looksUpForTeammate(task);
  const isRead = !mustAct && !assignment.options && hasItsFiles(task);
  const kinds = questions.kindsFor(assignment.task, brief.history.length > 0);
  const mayBeTalk = kinds.includes('greeting') || kinds.includes('follow-up');
  // Tools of the user's own say what the agent is for, better than the kind of a message does.
  const hasOwnTools =
    !mustAct && menu.teammates.length === 0 && toolbox.skills.some(({ source }) => source !== 'builtin');
  const asksKind =
    request.sender_id === USER && !hasOwnTools && (mayBeTalk || !(mustAct || isRead || isEmpty));
  const kind = asksKind ? await kindOf(task, kinds) : undefined;
  if (kind && [undefined, 'greeting', 'follow-up'].includes(kind.choice)) return kind;
  const handoff = await handOff(task);
  if (handoff && (handoff.calls.length > 0 || !handoff.planned)) return handoff;
  if (isEmpty) return undefined;
  if (isRead) return afterAttached(task, menu);
  if (mustAct || kind?.choice === 'lookup') return plan(task, first ?? menu);
  if (hasOwnTools) return planIfFitting(task, menu, questions.whichTool);
  if (kind?.choice === 'calculation' && !questions.isMoreThanCalculation(assignment.task, menu))
    return planIfFitting(task, forCalculations(menu, task), questions.whichSpecialist);
  if (menu.teammates.length > 0 && !assignment.options) return plan(task, menu);
  const ways = questions.waysFor(mayBeExample(task));
  const way = await choose(task, questions.whichWay(assignment.task, ways), Object.keys(ways));
  return way.choice === 'tools' ? plan(task, menu) : way;
}

/** Whether asking the model for more could only waste time. */
function hasNothingLeft(task: TaskParts, menu: Menu): boolean {
  const { rounds, lastRound } = task.toolbox.progress;
  if (rounds.length >= MOST_FAILED_ROUNDS && rounds.slice(-MOST_FAILED_ROUNDS).every(allFailed)) return true;
  if (lastRound.some(({ name, outcome }) => name === VOTE && succeeded(outcome))) return true;
  const hasTriedItsTool = namesOn(menu).length === 1 && !failedWith(lastRound, 'invalid_call');
  return hasWrittenAll(task) || (hasTriedItsTool && findings(task) !== undefined);
}

/** After one file, a small model takes all of them for written. So it is asked about each other one that its task names. */
async function writeNextFile(task: TaskParts): Promise<Decided | undefined> {
  const { calls, lastRound } = task.toolbox.progress;
  if (!lastRound.some((call) => call.name === WRITE_FILE && succeeded(call.outcome))) return undefined;
  const touched = calls.flatMap((call) => [...filesOf(call), pathIn(Object(call.arguments))]);
  const left = pathsIn(task.assignment.task).filter((name) => !touched.some((path) => path.endsWith(name)));
  if (left.length === 0) return undefined;
  const found = await choose(task, questions.whichFileNext(requestOf(task), left), [...left, 'none']);
  const call = { name: WRITE_FILE, arguments: { path: found.choice, content: FOLLOWS } };
  return left.includes(found.choice ?? '') ? { ...found, calls: [call] } : undefined;
}

/** Undefined where there is nothing to decide, and the task is to end. `reopened`: the user has added to it. */
export async function nextSteps(task: TaskParts, reopened: boolean): Promise<Decided | undefined> {
  const { progress } = task.toolbox;
  const { rounds, lastRound, planned } = progress;
  const owes = progress.unasked().length > 0 || task.verifier?.isFailing === true;
  const menu = menuOf(task, reopened || owes);
  if (!reopened && failedWith(lastRound, 'repetition', 'no_progress')) return undefined;
  const looks = rounds.length === 0 && !owes && !reopened ? firstLooks(task) : [];
  if (looks.length > 0) return { stepId: 't', calls: looks, planned: true };
  if (rounds.length === 0 && !owes && !reopened) {
    const saving = saveAsGiven(task, menu) ?? saveLastAnswer(task, menu);
    if (saving) return saving;
    const first = await begin(task, menu);
    return first && withGapsFilled(task, menu, first);
  }
  if (namesOn(menu).length === 0) return undefined;
  const toRefusedWrite = !reopened && menuAfterRefusal(menu, progress);
  if (toRefusedWrite) return plan(task, toRefusedWrite);
  if (owes) return plan(task, menu);
  if (planned && !reopened && hasNothingLeft(task, menu)) return undefined;
  const toAsk = { teammates: [], tools: menu.tools.filter(({ name }) => name === ASK) };
  // A list of agents is no answer, unless that is what was asked for.
  if (
    !reopened &&
    toAsk.tools.length > 0 &&
    agentsFoundIn(lastRound).length > 0 &&
    !ASKS_WHO.test(task.assignment.task)
  )
    return plan(task, toAsk);
  const due = dueTableTool(task);
  const forQuery = { teammates: [], tools: menu.tools.filter(({ name }) => name === due) };
  if (due && !reopened && forQuery.tools.length > 0)
    return ask(task, whichQuery(due, requestOf(task)), planSchema(forQuery));
  const missing = planned && !reopened && ((await writeNextFile(task)) ?? (await meetOrder(task, menu)));
  if (missing) return missing;
  return !reopened && isEmptyHanded(progress)
    ? ask(task, questions.whatInstead(menu, requestOf(task)), planSchema(menu))
    : ask(task, questions.whetherDone(menu, requestOf(task)), checkSchema(menu));
}

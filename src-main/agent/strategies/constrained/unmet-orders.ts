// A small model is done once it has done a part. So before it is asked whether it is, it is led to what its user has
// plainly ordered and is still missing.
import { RUN_TEST } from '../../../domain/run/verify';
import { fenced } from '../../../domain/words/prose';
import { USER } from '../../../protocol/hiacp';
import { orderedAgents, ordersOnlySaving, ordersRunning, savingOrderIn } from '../../orders';
import { isCodeFile, pathsIn } from '../../tools/file-names';
import { ASK } from '../../tools/names';
import { filesOf, mayChangeFiles, sharesInPlan } from '../../tools/progress';
import { allFailed } from '../../tools/results';
import type { TaskParts } from '../strategy';
import { type Decided, ask, requestOf } from './ask';
import { planSchema } from './decision';
import type { Menu } from './menu';
import { howToRun, whatOf } from './questions';

const SAVE_STEP = 'save';
const COPY = 'Copy it as it stands';
const PROSE_FILE = /\.(md|txt|docx)$/i;
const ORDER_TO_COPY = new RegExp(String.raw`^(.+)\n\n${COPY}:\n(\x60{3,})\n([^]*\n)\2$`);

type NextStep = (() => Promise<Decided>) | undefined;

function askNamedTeammate(task: TaskParts, { teammates }: Menu): NextStep {
  const next = orderedAgents(task.assignment.task, task.connection.brief.delegates).find(
    (mate) => teammates.includes(mate) && !task.toolbox.progress.wasTried(mate),
  );
  if (!next) return undefined;
  const menu = { teammates: [next], tools: [] };
  return () => ask(task, whatOf(menu, requestOf(task)), planSchema(menu));
}

/** A lead gives the saving to whoever wrote the text. One who can save is given the user's own words, and any `text`. */
function savingByTeammate(task: TaskParts, { teammates }: Menu, text?: string): Decided | undefined {
  const order = savingOrderIn(task.assignment.task);
  const saver = teammates.find((mate) => mate.skills.includes('write_file') && sharesInPlan(mate));
  const mayBeSaved = task.toolbox.progress.calls.some(({ teammate }) => teammate && mayChangeFiles(teammate));
  if (!order || !saver || mayBeSaved || task.toolbox.hasBuiltIn('write_file')) return undefined;
  const part = pathsIn(order).some(isCodeFile) ? 'code' : 'content';
  const how = PROSE_FILE.test(order) ? COPY : `Take the ${part} from this`;
  const asked = text === undefined ? order : `${order}\n\n${how}:\n${fenced(text)}`;
  return {
    stepId: SAVE_STEP,
    calls: [{ name: ASK, arguments: { target_agent_id: saver.id, task: asked } }],
    planned: true,
  };
}

/** Teammates do not see the chat. Told only to "save it", they would make up a text. */
export function saveLastAnswer(task: TaskParts, menu: Menu): Decided | undefined {
  const { brief, request } = task.connection;
  const answer = brief.history.at(-1)?.answer;
  const applies = answer && request.sender_id === USER && ordersOnlySaving(task.assignment.task);
  return applies ? savingByTeammate(task, menu, answer) : undefined;
}

/** For the teammate who is given that answer. A small model would change it as it copied it. */
export function saveAsGiven({ assignment }: TaskParts, { tools }: Menu): Decided | undefined {
  const [, order = '', , content] = ORDER_TO_COPY.exec(assignment.task) ?? [];
  const path = ordersOnlySaving(order) && order.split(' ').at(-1);
  if (!path || !tools.some(({ name }) => name === 'write_file')) return undefined;
  return { stepId: SAVE_STEP, calls: [{ name: 'write_file', arguments: { path, content } }], planned: true };
}

function runSavedCode(task: TaskParts, { tools }: Menu): NextStep {
  const { calls } = task.toolbox.progress;
  const code = calls.flatMap(filesOf).findLast(isCodeFile);
  const menu = { teammates: [], tools: tools.filter(({ name }) => name === 'run_command') };
  const hasTried = calls.some(({ name }) => name === 'run_command' || name === RUN_TEST);
  if (!code || hasTried || task.verifier || menu.tools.length === 0 || !ordersRunning(task.assignment.task))
    return undefined;
  return () => ask(task, howToRun(menu, code), planSchema(menu));
}

export async function meetOrder(task: TaskParts, menu: Menu): Promise<Decided | undefined> {
  if (task.connection.request.sender_id !== USER || allFailed(task.toolbox.progress.lastRound))
    return undefined;
  const saving = savingByTeammate(task, menu);
  const asking = askNamedTeammate(task, menu);
  // No model call comes before this step, to say what had been read of the inbox.
  if (!asking && saving && task.connection.recorded(`${SAVE_STEP}.0`)) return saving;
  const next = asking ?? (saving && (async () => saving)) ?? runSavedCode(task, menu);
  if (!next) return undefined;
  // What the user has added since may take the order back, and is for the model to weigh.
  task.conversation.catchUp();
  return requestOf(task).length > 1 ? undefined : next();
}

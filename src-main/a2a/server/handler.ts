// A2A's operations for one request. The journal is the task store, so tasks outlast a restart.
import {
  type AgentCard,
  type CancelTaskRequest,
  type GetTaskRequest,
  type ListTasksRequest,
  type ListTasksResponse,
  type Message,
  type SendMessageRequest,
  type StreamResponse,
  type SubscribeToTaskRequest,
  type Task,
  TaskState,
} from '@a2a-js/sdk';
import {
  A2AError,
  PushNotificationNotSupportedError,
  RequestMalformedError,
  TaskNotCancelableError,
  TaskNotFoundError,
  UnsupportedOperationError,
} from '@a2a-js/sdk/errors';
import type { A2ARequestHandler } from '@a2a-js/sdk/server';
import { isOver } from '../../domain/addresses';
import { textOf } from '../../domain/messages';
import { describeProblem, toProblem } from '../../domain/problem';
import type { Api } from '../../protocol/api';
import type { Standing } from '../../protocol/frames/outside';
import { STATES, X402 } from '../wire';
import { readArrival } from './arrival';
import type { Caller, CallerTasks } from './contracts';
import { PaidView } from './paid-view';
import { changesOf, needsCaller, updatesOf } from './updates';
import { TaskView, type View, endedAs } from './view';

const PAGE = { usual: 50, largest: 100 };

export interface Call {
  api: Api;
  card: AgentCard;
  caller: Caller;
  callerTasks: CallerTasks;
  /** Aborted once the caller has disconnected. */
  signal: AbortSignal;
}

function checkHistoryLength(length: number | undefined): void {
  if (length !== undefined && !(Number.isInteger(length) && length >= 0))
    throw new RequestMalformedError('historyLength must be a whole number, and not negative.');
}

const noPush = (): Promise<never> => Promise.reject(new PushNotificationNotSupportedError());

export class Handler implements A2ARequestHandler {
  createTaskPushNotificationConfig = noPush;
  getTaskPushNotificationConfig = noPush;
  listTaskPushNotificationConfigs = noPush;
  deleteTaskPushNotificationConfig = noPush;

  /** `call` gives the request that is being served. */
  constructor(private readonly call: () => Call) {}

  async getAgentCard(): Promise<AgentCard> {
    return this.call().card;
  }

  async getAuthenticatedExtendedAgentCard(): Promise<AgentCard> {
    throw new UnsupportedOperationError('This agent has no extended card.');
  }

  sendMessage(request: SendMessageRequest): Promise<Task> {
    return withSafeErrors(this.call(), async (call) => {
      const view = await receive(call, request);
      if (!request.configuration?.returnImmediately) await until(call, view, needsCaller);
      return view.task(request.configuration?.historyLength);
    });
  }

  sendMessageStream(request: SendMessageRequest): AsyncGenerator<StreamResponse, void, undefined> {
    const open = (call: Call): Promise<View> => receive(call, request);
    return streamOf(this.call(), open, needsCaller, request.configuration?.historyLength);
  }

  resubscribe({ id }: SubscribeToTaskRequest): AsyncGenerator<StreamResponse, void, undefined> {
    return streamOf(this.call(), (call) => findOpen(call, id), isOver);
  }

  getTask({ id, historyLength }: GetTaskRequest): Promise<Task> {
    return withSafeErrors(this.call(), async (call) => {
      checkHistoryLength(historyLength);
      return (await find(call, id, { resume: true })).task(historyLength);
    });
  }

  cancelTask({ id }: CancelTaskRequest): Promise<Task> {
    return withSafeErrors(this.call(), async (call) => {
      const view = await find(call, id);
      if (view instanceof PaidView && !isOver(view.standing()))
        await call.callerTasks.sales.end(id, 'cancelled');
      if (view.run && !view.run.finished) await call.api.call('run.stop', { run_id: id });
      await until(call, view, isOver);
      if (view.standing().state !== 'canceled') throw new TaskNotCancelableError('The task has ended.');
      return view.task();
    });
  }

  listTasks(request: ListTasksRequest): Promise<ListTasksResponse> {
    return withSafeErrors(this.call(), (call) => list(call, request));
  }
}

/** The engine's own words may name the owner's files and servers, so an outsider gets only their code. */
function safeError({ caller }: Call, error: unknown): Error {
  if (error instanceof A2AError) return error;
  const cause = toProblem(error);
  if (cause.code === 'refused') return new UnsupportedOperationError(cause.message);
  return new A2AError(
    caller.origin ? describeProblem(cause) : `The team cannot take the call (${cause.code}).`,
  );
}

function withSafeErrors<T>(call: Call, work: (call: Call) => Promise<T>): Promise<T> {
  return work(call).catch((error: unknown) => Promise.reject(safeError(call, error)));
}

/** Another caller's task reads as one that does not exist. */
async function find({ api, callerTasks }: Call, run_id: string, { resume = false } = {}): Promise<View> {
  if (!run_id.trim()) throw new RequestMalformedError('A task id is required.');
  const { sales } = callerTasks;
  // Read first: a quote is deleted only once its run is there.
  const sale = sales.find(run_id);
  const run = await api.call('run.get', { run_id }).catch((error: unknown) => {
    if (toProblem(error).code !== 'not_found') throw error;
  });
  const chatId = (run ?? sale?.quote)?.chat_id;
  const isOwn = chatId !== undefined && callerTasks.owns(chatId);
  const work = run && isOwn ? await TaskView.read(api, run_id) : undefined;
  const view = sale && isOwn ? new PaidView(api, sales, run_id, sale, work) : work;
  if (!view) throw new TaskNotFoundError('There is no such task.');
  if (resume && sale?.quote) await sales.begin(run_id);
  if (resume && (run?.status === 'interrupted' || run?.status === 'paused')) await callerTasks.resume(run_id);
  if (sale) await view.catchUp();
  return view;
}

async function findOpen(call: Call, id: string): Promise<View> {
  const view = await find(call, id, { resume: true });
  if (isOver(view.standing())) throw new UnsupportedOperationError('The task has ended.');
  return view;
}

/** A payment that comes again, after a broken connection, gets the task as it stands. */
async function receivePayment(call: Call, { taskId, metadata = {} }: Message): Promise<View> {
  const { sales } = call.callerTasks;
  const view = await find(call, taskId);
  if (!(view instanceof PaidView)) throw new UnsupportedOperationError('This task takes no payment.');
  if (metadata[X402.status] === 'payment-rejected') await sales.end(taskId, 'rejected');
  else await sales.pay(taskId, metadata[X402.payload]);
  return find(call, taskId, { resume: true });
}

/** A message for a task under way answers its question, or else is read before the agent's next model call. */
async function receive(call: Call, { message, configuration }: SendMessageRequest): Promise<View> {
  const { api, caller, callerTasks } = call;
  checkHistoryLength(configuration?.historyLength);
  if (message?.taskId && message.metadata?.[X402.status]) return receivePayment(call, message);
  const arrival = readArrival(message, caller);
  if (!message?.taskId) return find(call, await callerTasks.start(arrival), { resume: true });
  const view = await findOpen(call, message.taskId);
  if (message.contextId && message.contextId !== view.contextId)
    throw new RequestMalformedError('The contextId is not that of the task.');
  // It has yet to be paid for, or to be settled.
  if (!view.run || view.run.finished) return view;
  const [question] = view.run.openQuestions();
  const said = { run_id: view.id, text: textOf(arrival.body) };
  if (question) await api.call('run.answer', { ...said, request_id: question.id });
  else await api.call('run.interject', said);
  await view.catchUp();
  return view;
}

async function until(
  { api, signal }: Call,
  view: View,
  test: (standing: Standing) => boolean,
): Promise<void> {
  for await (const standing of changesOf(api, view, signal)) if (test(standing)) return;
}

async function* streamOf(
  call: Call,
  open: (call: Call) => Promise<View>,
  endsAt: (standing: Standing) => boolean,
  historyLength?: number,
): AsyncGenerator<StreamResponse, void, undefined> {
  try {
    const view = await open(call);
    yield { payload: { $case: 'task', value: await view.task(historyLength) } };
    if (!isOver(view.standing())) yield* updatesOf(view, changesOf(call.api, view, call.signal), endsAt);
  } catch (error) {
    throw safeError(call, error);
  }
}

async function list(call: Call, request: ListTasksRequest): Promise<ListTasksResponse> {
  const {
    contextId,
    status,
    pageSize = PAGE.usual,
    pageToken,
    historyLength,
    statusTimestampAfter,
  } = request;
  const since = statusTimestampAfter ? Date.parse(statusTimestampAfter) : 0;
  checkHistoryLength(historyLength);
  if (!Number.isInteger(pageSize) || pageSize < 1 || pageSize > PAGE.largest)
    throw new RequestMalformedError(`pageSize must be from 1 to ${PAGE.largest}.`);
  if (status === TaskState.UNRECOGNIZED) throw new RequestMalformedError('The status is not a task state.');
  if (Number.isNaN(since)) throw new RequestMalformedError('statusTimestampAfter is not a time.');
  if (pageToken && !/^\d{15}\w+$/.test(pageToken))
    throw new RequestMalformedError('The pageToken is not valid.');

  const matches: { run_id: string; place: string }[] = [];
  for (const { run_id, status: ending, code, at } of call.callerTasks.tasks(contextId || undefined)) {
    if (at < since) continue;
    const ended = ending === 'completed' || ending === 'failed' || ending === 'cancelled';
    const stateOf = async (): Promise<Standing['state']> =>
      ended && !call.callerTasks.sales.find(run_id)
        ? endedAs(ending, code)
        : (await find(call, run_id)).standing().state;
    if (!status || STATES[await stateOf()] === status)
      matches.push({ run_id, place: `${String(at).padStart(15, '0')}${run_id}` });
  }
  const rest = matches.filter(({ place }) => !pageToken || place < pageToken);
  const tasks: Task[] = [];
  for (const { run_id } of rest.slice(0, pageSize))
    tasks.push(await (await find(call, run_id)).task(historyLength, request.includeArtifacts ?? false));
  const nextPageToken = rest.length > pageSize ? (rest[pageSize - 1]?.place ?? '') : '';
  return { tasks, nextPageToken, pageSize, totalSize: matches.length };
}

// Gives an A2A agent a task through the official SDK, and follows it through broken connections.
import { setTimeout as sleep } from 'node:timers/promises';
import { type Message, Role, type SendMessageRequest, type StreamResponse } from '@a2a-js/sdk';
import {
  type Client,
  ClientFactory,
  JsonRpcTransportFactory,
  RestTransportFactory,
  ServiceParameters,
  withA2AExtensions,
} from '@a2a-js/sdk/client';
import { webAddress } from '../domain/addresses';
import { asText } from '../domain/messages';
import { ProblemError, fail, problem, toProblem } from '../domain/problem';
import { type CardSummary, OUTSIDE_MAX, type Route, type Standing } from '../protocol/frames/outside';
import { type Card, readCard } from './card';
import { RemoteTask } from './remote-task';
import { type Credentials, guardedFetch } from './transport';
import { type MusterMetadata, X402, dataPart, isX402Extension, textPart } from './wire';

const PAUSE_MS = { first: 100, longest: 5000 };
/** How long a task that was accepted is looked for, once its server stops answering. */
const OUTAGE_MS = 120_000;
const MAX_ERROR_CHARS = 400;

export interface OutgoingTask {
  message_id: string;
  /** Text, or a JSON value. */
  payload: unknown;
  context_id?: string;
  /** The question that this answers. */
  answers?: Standing;
  muster?: MusterMetadata;
  /** A signed x402 payment. */
  payment?: object;
}

/** Tries `work` again for as long as an accepted task is looked for, while its server cannot be reached. */
export async function throughOutage<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  let downSince: number | undefined;
  for (let tries = 0; ; tries++) {
    try {
      return await work();
    } catch (error) {
      const { code, retryable } = toProblem(error);
      const isOutage = retryable && code.startsWith('a2a_');
      if (!isOutage || Date.now() - (downSince ??= Date.now()) > OUTAGE_MS) throw error;
    }
    await sleep(Math.min(PAUSE_MS.first * 2 ** tries, PAUSE_MS.longest), undefined, { signal });
  }
}

export class A2aClient {
  /** The task that was last sent or followed. */
  task = new RemoteTask();
  private stream?: AsyncIterator<StreamResponse>;

  private constructor(
    private readonly client: Client,
    private readonly card: Card,
    private readonly signal: AbortSignal,
  ) {}

  static async connect(
    { url, endpoint }: Pick<Route, 'url' | 'endpoint'>,
    credentials: Credentials,
    signal: AbortSignal,
  ): Promise<A2aClient> {
    const card = await readCard(url, credentials, signal);
    const other = card.summary.endpoint;
    if (other && other !== (endpoint && webAddress(endpoint).origin))
      fail('a2a_failed', `The card at ${card.summary.url} sends its tasks to another server, ${other}.`, {
        hint: 'If you trust that server, name it as the endpoint.',
      });
    const fetchImpl = guardedFetch({ maxBytes: OUTSIDE_MAX.responseBytes, credentials, header: card.header });
    const options = { fetchImpl, legacyCompat: { enabled: true } };
    const factory = new ClientFactory({
      transports: [new JsonRpcTransportFactory(options), new RestTransportFactory(options)],
      // The card has been read already.
      cardResolver: { resolve: async () => card.card },
    });
    return new A2aClient(await factory.createFromAgentCard(card.card), card, signal);
  }

  get summary(): CardSummary {
    return this.card.summary;
  }

  /** Answers as soon as the agent has named its task. */
  async send(outgoing: OutgoingTask): Promise<Standing> {
    const { answers } = outgoing;
    const request = this.requestFor(outgoing);
    const x402 = this.card.card.capabilities?.extensions.find(isX402Extension);
    const serviceParameters = x402 && ServiceParameters.create(withA2AExtensions(x402.uri));
    const options = { signal: this.signal, serviceParameters };
    await this.closeStream();
    this.task = new RemoteTask(answers?.task_id, answers?.context_id, answers?.mark);
    try {
      if (this.summary.streaming) {
        this.stream = this.client.sendMessageStream(request, options);
        await this.readEvent();
      } else {
        const value = await this.client.sendMessage(request, options);
        this.task.apply({
          payload: 'messageId' in value ? { $case: 'message', value } : { $case: 'task', value },
        });
      }
    } catch (error) {
      throw this.explain(error);
    }
    const standing = this.task.standing();
    if (standing.state !== 'completed' && !standing.task_id)
      fail('a2a_failed', `${this.summary.name} answered with neither a task nor a message.`);
    return standing;
  }

  /** Answers once the task has ended, or needs something. `onText` gets all of the text so far. */
  async follow(from: Standing, onText: (text: string) => void): Promise<Standing> {
    const { task_id: id = '', context_id, mark } = from;
    if (this.task.id !== id || this.task.standing().state !== 'working') {
      await this.closeStream();
      this.task = new RemoteTask(id, context_id, mark);
    }
    const options = { signal: this.signal };
    const isWorking = (): boolean => this.task.standing().state === 'working';
    let downSince: number | undefined;
    for (let pause = PAUSE_MS.first; ; pause = Math.min(pause * 2, PAUSE_MS.longest)) {
      // A stream that breaks says nothing of the task, so the task itself is asked for.
      while (isWorking() && (await this.readEvent().catch(() => false))) onText(this.task.text());
      await this.closeStream();
      if (!isWorking()) return this.task.standing();
      try {
        await this.readTask(id);
        downSince = undefined;
      } catch (error) {
        const cause = this.explain(error);
        if (!cause.problem.retryable || Date.now() - (downSince ??= Date.now()) > OUTAGE_MS) throw cause;
      }
      if (!isWorking()) return this.task.standing();
      onText(this.task.text());
      await sleep(pause, undefined, options);
      if (this.summary.streaming) this.stream = this.client.resubscribeTask({ tenant: '', id }, options);
    }
  }

  /** How a task stands now, whatever it said before. */
  async look({ task_id: id = '', context_id }: Standing): Promise<Standing> {
    await this.closeStream();
    this.task = new RemoteTask(id, context_id);
    await this.readTask(id).catch((error: unknown) => Promise.reject(this.explain(error)));
    return this.task.standing();
  }

  async cancel(id: string): Promise<void> {
    await this.client.cancelTask({ tenant: '', id, metadata: undefined }, { signal: this.signal });
  }

  async closeStream(): Promise<void> {
    const { stream } = this;
    this.stream = undefined;
    await stream?.return?.().catch(() => undefined);
  }

  private async readTask(id: string): Promise<void> {
    const value = await this.client.getTask({ tenant: '', id }, { signal: this.signal });
    this.task.apply({ payload: { $case: 'task', value } });
  }

  /** Takes in the stream's next event, and says whether there was one. */
  private async readEvent(): Promise<boolean> {
    const next = await this.stream?.next();
    if (!next || next.done) return false;
    this.task.apply(next.value);
    return true;
  }

  private requestFor(outgoing: OutgoingTask): SendMessageRequest {
    const { message_id, payload, context_id, answers, muster, payment } = outgoing;
    const asData =
      typeof payload !== 'string' && this.card.card.defaultInputModes.includes('application/json');
    const message: Message = {
      messageId: message_id,
      role: Role.ROLE_USER,
      parts: [asData ? dataPart(payload) : textPart(asText(payload))],
      taskId: answers?.task_id ?? '',
      contextId: answers?.context_id ?? context_id ?? '',
      metadata: payment
        ? { [X402.status]: 'payment-submitted', [X402.payload]: payment }
        : muster && { muster },
      extensions: [],
      referenceTaskIds: [],
    };
    const configuration = {
      acceptedOutputModes: [],
      taskPushNotificationConfig: undefined,
      returnImmediately: !this.summary.streaming,
    };
    return { tenant: '', message, configuration, metadata: undefined };
  }

  private explain(error: unknown): ProblemError {
    if (error instanceof ProblemError) return error;
    const said = toProblem(error).message.slice(0, MAX_ERROR_CHARS);
    // This is how `fetch` reports a connection that was cut in mid-answer.
    const retryable = error instanceof TypeError && error.cause !== undefined;
    return new ProblemError(
      problem('a2a_failed', `${this.summary.name} did not take the call: ${said}`, { retryable }),
    );
  }
}

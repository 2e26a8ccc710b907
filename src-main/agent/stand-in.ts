// An agent that stands for one outside the team. It calls no model: it sends the task on, and waits. Sending and
// waiting are steps of their own, so after a restart it waits for the task that it sent, and sends no second one.
import { randomBytes } from 'node:crypto';
import { A2aClient, type OutgoingTask, throughOutage } from '../a2a/client';
import { derivedId } from '../bus/ids';
import { isLoopback, isOver, webAddress } from '../domain/addresses';
import { asText, bodyOf, inform, parametersOf, refusal } from '../domain/messages';
import { ProblemError, fail, problem } from '../domain/problem';
import { nameOf } from '../domain/team/agents';
import type { Outbound } from '../protocol/events/private-text';
import type { StepOutcome } from '../protocol/events/step';
import {
  AWAIT_TASK,
  OUTSIDE_MAX,
  PAY_TASK,
  type Profile,
  type Route,
  SEND_TASK,
  Standing,
} from '../protocol/frames/outside';
import { type Body, FileRef } from '../protocol/hiacp';
import { MAX } from '../protocol/limits';
import { boundsOf } from '../workspace/bounds';
import { openWorkspace } from '../workspace/open';
import { stepKey } from '../workspace/versions/steps';
import { type Assignment, assignmentOf, choiceIn } from './prompts/assignment';
import { describeOutput } from './prompts/system';
import type { TaskConnection } from './task-connection';
import { TeamworkClient } from './tools/teamwork';

const NAME_CHARS = 80;
const MAX_FILES = 100;

interface Target {
  route: Route;
  client: A2aClient;
}

export async function standIn(connection: TaskConnection): Promise<Body> {
  const task = new OutboundTask(connection);
  try {
    return await task.run();
  } finally {
    void task.closeStream();
  }
}

class OutboundTask {
  private readonly assignment: Assignment;
  private readonly name: string;
  private target?: Target;
  private steps = 0;
  /** The agent has asked to be paid, so its task is no debt. */
  private isPaid = false;

  constructor(private readonly connection: TaskConnection) {
    this.assignment = assignmentOf(connection.request);
    this.name = nameOf(connection.brief.agent);
  }

  async run(): Promise<Body> {
    let standing = await this.send(this.payload());
    for (let questions = 0; !isOver(standing);) {
      if (standing.state === 'auth_required') await this.relayApproval(standing);
      if (standing.state !== 'input_required') standing = await this.follow(standing);
      else if (standing.payment_required) standing = await this.pay(standing);
      else if (++questions > OUTSIDE_MAX.turns)
        fail('limit_reached', `${this.name} asked ${questions} questions.`);
      else standing = await this.send(await this.askUser(standing), standing);
    }
    return this.replyFor(standing);
  }

  async closeStream(): Promise<void> {
    await this.target?.client.closeStream();
  }

  /** A JSON payload stays one. Anything else goes as the text that a model would be given. */
  private payload(): unknown {
    const { task, ...rest } = parametersOf(this.connection.request);
    if (FileRef.safeParse(task).success)
      fail('bad_input', `A file cannot be sent out of the team. Send ${this.name} its text.`);
    if (typeof task === 'object' && task !== null && Object.keys(rest).length === 0) return task;
    const { output } = this.connection.brief.agent;
    return [this.assignment.material, this.assignment.task, output && describeOutput(output)]
      .filter(Boolean)
      .join('\n\n');
  }

  private replyFor({ state, says, result }: Standing): Body {
    const reason = says?.trim() || 'It gave no reason.';
    if (state === 'rejected') return refusal(problem('refused', `${this.name} refused the task: ${reason}`));
    if (state !== 'completed')
      fail(
        'task_failed',
        `${this.name} ${state === 'canceled' ? 'cancelled the task' : 'failed'}: ${reason}`,
      );
    const { options, toReply } = this.assignment;
    if (!options) return inform(result ?? null);
    const text = asText(result);
    return toReply(
      text,
      choiceIn(text, options) ?? fail('task_failed', `${this.name} chose none of: ${options.join(', ')}.`),
    );
  }

  private send(payload: unknown, answers?: Standing): Promise<Standing> {
    const { connection } = this;
    return this.step(SEND_TASK, { message: payload }, async (step_id) => {
      const { route, client } = await this.connect();
      const isOwn = route.kind === 'own';
      if (connection.request.performative === 'REQUEST' && !isOwn)
        fail('refused', `${this.name} takes tasks. Its skills cannot be run by name.`);
      const { price, payment_address } = this.advertisedBy(client);
      if (price && !answers) await connection.call('agree_price', { price, payment_address });
      // Muster knows a task that it is sent twice. Whether another agent got it, only a person can say.
      const effect = route.kind === 'foreign' || answers ? 'write' : 'idempotent';
      const outbound = this.outboundOf(route, payload);
      // The user wrote the answer to a question, for this very agent.
      const asked = { step_id, effect, outbound: answers ? undefined : outbound } as const;
      for (let verdict; !verdict?.run;) {
        verdict = await connection.call('authorize', asked);
        if (!verdict.run && verdict.outcome) return decided(verdict.outcome);
      }
      const body = isOwn && !answers && !this.assignment.options ? bodyOf(connection.request) : undefined;
      const order: OutgoingTask = {
        message_id: answers ? derivedId(route.message_id, step_id) : route.message_id,
        payload,
        context_id: route.context_id,
        answers,
        muster: route.kind === 'foreign' ? undefined : { trail: route.trail, body },
      };
      return this.outcomeOf(client, await client.send(order), step_id);
    });
  }

  private advertisedBy({ summary }: A2aClient): Pick<Profile, 'price' | 'payment_address'> {
    const { price, payment_address = summary.payment_address } = this.connection.brief.agent;
    return { price: summary.price ?? price, payment_address };
  }

  /** Safe to repeat: it pays only while the agent still asks, and the engine signs one nonce for a task. */
  private pay(asked: Standing): Promise<Standing> {
    const { connection } = this;
    if (this.isPaid) fail('payment_refused', `${this.name} asks for a second payment for one task.`);
    this.isPaid = true;
    return this.step(PAY_TASK, { task_id: asked.task_id }, async (step_id) => {
      const { route, client } = await this.connect();
      const standing = await throughOutage(connection.signal, async () => {
        const answers = await client.look(asked);
        const { payment_required: required, task_id: reference = '' } = answers;
        if (!required) return answers;
        const payment = await connection.call('pay', {
          step_id,
          reference,
          required,
          ...this.advertisedBy(client),
        });
        const message_id = derivedId(route.message_id, step_id);
        return client.send({ message_id, payload: 'Here is the payment.', answers, payment });
      });
      return this.outcomeOf(client, standing, step_id);
    });
  }

  /** The task goes to the card's server, unless the user has named another for it. */
  private outboundOf({ kind, url, endpoint }: Route, payload: unknown): Outbound {
    const text = asText(payload);
    if (kind === 'own')
      return { kind: 'team', host: this.connection.brief.agent.stands_for?.slice(0, 400) ?? '', text };
    const { host, hostname } = webAddress(endpoint ?? url);
    return { kind: 'agent', host, nearby: isLoopback(hostname), text };
  }

  private follow(standing: Standing): Promise<Standing> {
    return this.step(AWAIT_TASK, { task_id: standing.task_id }, async (stepId) => {
      const { client } = await this.connect();
      let stream = this.connection.streamTo(stepId);
      let shown = '';
      const show = (text: string): void => {
        if (text === shown || text.length > MAX.resultChars) return;
        if (!text.startsWith(shown)) [stream, shown] = [this.connection.streamTo(stepId), ''];
        stream('text', text.slice(shown.length));
        shown = text;
      };
      return this.outcomeOf(client, await client.follow(standing, show), stepId);
    });
  }

  private async relayApproval(standing: Standing): Promise<void> {
    await this.step('await_approval', { task_id: standing.task_id }, async (step_id) => {
      if ((await this.connect()).route.kind !== 'own')
        fail(
          'a2a_key_refused',
          `${this.name} wants a further sign-in, which Muster cannot give. ${standing.says ?? ''}`.trim(),
        );
      await this.connection.call('relay_approval', { step_id });
      return { kind: 'result', result: standing };
    });
  }

  private async askUser({ says }: Standing): Promise<string> {
    const question = says?.trim() || 'More input is needed.';
    const stepId = `out.${this.steps++}`;
    const input = { kind: 'tool' as const, name: 'ask_user', arguments: { question, step: this.steps } };
    const outcome = await this.connection.step(stepId, input, async () => ({
      kind: 'result',
      result: { answer: await new TeamworkClient(this.connection, stepId).askUser(question) },
    }));
    return asText(Object(resultIn(outcome)).answer);
  }

  /** It counts as a skill, so that an offline check plays it back. Its number tells it from a call that is repeated. */
  private async step(
    name: string,
    given: object,
    work: (stepId: string) => Promise<StepOutcome>,
  ): Promise<Standing> {
    const stepId = `out.${this.steps++}`;
    const input = { kind: 'tool' as const, name, arguments: { ...given, step: this.steps }, skill: true };
    return Standing.parse(resultIn(await this.connection.step(stepId, input, () => work(stepId))));
  }

  private async connect(): Promise<Target> {
    if (this.target) return this.target;
    const { connection } = this;
    const route = await connection.call('locate', {});
    const open = (): Promise<A2aClient> =>
      A2aClient.connect(route, (purpose) => connection.call('credential', purpose), connection.signal);
    // An answer that may be paid for is worth waiting for.
    const client = await (this.isPaid ? throughOutage(connection.signal, open) : open());
    return (this.target = { route, client });
  }

  /** The debt comes first: work that was done is owed for, even if its answer cannot be used. */
  private async outcomeOf({ task }: A2aClient, standing: Standing, stepId: string): Promise<StepOutcome> {
    const { connection, isPaid } = this;
    const completed = standing.state === 'completed';
    if (isPaid && isOver(standing))
      await connection.call('conclude_payment', { completed, transaction: standing.transaction });
    if (!completed) return { kind: 'result', result: standing };
    const reference = standing.task_id ?? this.target?.route.message_id ?? '';
    if (!isPaid) await connection.call('record_debt', { reference });
    const files: FileRef[] = [];
    const result = await task.result(async (name, mediaType, bytes) => {
      if (files.length === MAX_FILES) fail('too_large', `${this.name} sent more than ${MAX_FILES} files.`);
      const file = await this.keep(stepId, name, mediaType, bytes);
      files.push(file);
      return file;
    });
    return { kind: 'result', result: { ...standing, result }, files: files.length > 0 ? files : undefined };
  }

  /** Each file gets a new folder, so it replaces nothing, and its name cannot make it a setting or a hidden file. */
  private async keep(stepId: string, name: string, media_type: string, bytes: Buffer): Promise<FileRef> {
    const { runId: run_id, request, brief } = this.connection;
    const bounds = await boundsOf(brief.skills.setup);
    const workspace = openWorkspace(bounds);
    const plain = name
      .replace(/[^\p{L}\p{N}_.-]+/gu, '_')
      .slice(-NAME_CHARS)
      .replace(/^[._]+|\.+$/g, '');
    const path = `received/${randomBytes(4).toString('hex')}/${plain || 'file'}`;
    const real = await workspace.resolve(path, 'write');
    const author = {
      run_id,
      key: stepKey(request.message_id, stepId),
      agent_id: brief.agent.id,
      title: 'Received files',
    };
    const { changeFile } = await import('../workspace/write');
    await changeFile({ bounds, author }, real, () => bytes);
    const file = await workspace.file(path);
    return file.media_type === 'application/octet-stream' && media_type ? { ...file, media_type } : file;
  }
}

function resultIn(outcome: StepOutcome): unknown {
  if (outcome.kind === 'error') throw new ProblemError(outcome.problem);
  return outcome.kind === 'result' ? outcome.result : undefined;
}

/** What a person said of a task: not to send it or, where its sending was cut off, its result. */
function decided(outcome: StepOutcome): StepOutcome {
  return { kind: 'result', result: { state: 'completed', result: resultIn(outcome) } };
}

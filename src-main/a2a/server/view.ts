// A run, as the A2A task that its caller sees. An outsider sees what was asked and answered, and nothing of the inside.
import { type Artifact, type Message, type Part, Role, type Task, type TaskStatus } from '@a2a-js/sdk';
import { asText, textOf } from '../../domain/messages';
import { describeProblem } from '../../domain/problem';
import { eventsOf } from '../../domain/run-feed';
import { RunState } from '../../domain/run/run-state';
import { writesWords } from '../../domain/run/task';
import type { Api } from '../../protocol/api';
import type { Ending } from '../../protocol/events/events';
import type { Standing, Visit } from '../../protocol/frames/outside';
import { FileRef, USER } from '../../protocol/hiacp';
import type { Problem } from '../../protocol/problem';
import { FileLink, STATES, dataPart, partOf, textPart } from '../wire';

/** Failures whose words are meant for whoever asked. Any other may name the owner's files and servers. */
const TOLD_TO_OUTSIDERS = ['refused', 'cancelled'];

export function endedAs(status: Ending, code: string | null | undefined): Standing['state'] {
  if (status === 'cancelled') return 'canceled';
  return status === 'failed' && code === 'refused' ? 'rejected' : status;
}

export function answerWith(parts: Part[]): Artifact {
  return {
    artifactId: 'answer',
    name: 'Answer',
    description: '',
    parts,
    metadata: undefined,
    extensions: [],
  };
}

/** A task, as the operations of A2A read it. */
export type View = Pick<
  TaskView,
  'id' | 'contextId' | 'catchUp' | 'standing' | 'status' | 'task' | 'answer' | 'draft'
> & { run?: RunState };

export function messageOf({ id, contextId }: View, messageId: string, role: Role, text: string): Message {
  const ids = { messageId, taskId: id, contextId };
  return { ...ids, role, parts: [textPart(text)], metadata: undefined, extensions: [], referenceTaskIds: [] };
}

export class TaskView {
  private constructor(
    private readonly api: Api,
    readonly id: string,
    readonly run: RunState,
    private readonly origin: Visit,
    private changedAt: number,
  ) {}

  /** Nothing, for a run that no caller started here. */
  static async read(api: Api, run_id: string): Promise<TaskView | undefined> {
    const events = await api.call('run.events', { run_id, after: 0 });
    const run = RunState.from(events);
    if (!run.start.visit || run.start.imported) return undefined;
    const view = new TaskView(api, run_id, run, run.start.visit, events.at(-1)?.at ?? 0);
    await view.catchUp();
    return view;
  }

  get contextId(): string {
    return this.origin.context_id;
  }

  async catchUp(): Promise<void> {
    for await (const event of eventsOf(this.api, this.id, this.run.lastSeq)) {
      this.run.apply(event);
      this.changedAt = event.at;
    }
  }

  /** `mark` changes whenever the caller should be told. Only the user's own teams are asked for an approval. */
  standing(): Standing {
    const { finished, stopping } = this.run;
    if (finished) {
      const { status, error } = finished;
      return {
        state: endedAs(status, error?.code),
        mark: 'end',
        says: error ? this.reasonFor(error) : this.caveat(finished.warnings ?? []),
      };
    }
    const [question] = stopping ? [] : this.run.openQuestions();
    const [approval] = stopping ? [] : this.run.openApprovals();
    if (question) return { state: 'input_required', mark: question.id, says: textOf(question.request) };
    if (!approval) return { state: 'working' };
    const state = this.origin.from_run ? 'auth_required' : 'working';
    return { state, mark: 'approval', says: "Waiting for the approval of the team's owner." };
  }

  status(): TaskStatus {
    const { state, mark, says } = this.standing();
    const message = says ? messageOf(this, `${this.id}-${mark}`, Role.ROLE_AGENT, says) : undefined;
    return { state: STATES[state], message, timestamp: new Date(this.changedAt).toISOString() };
  }

  async task(historyLength?: number, withArtifacts = true): Promise<Task> {
    const history = historyLength === 0 ? [] : this.history().slice(-(historyLength ?? Infinity));
    const answer = withArtifacts && (await this.answer());
    const artifacts = answer ? [answerWith([answer])] : [];
    return {
      id: this.id,
      contextId: this.contextId,
      status: this.status(),
      artifacts,
      history,
      metadata: undefined,
    };
  }

  /** Nothing, unless the run has completed. */
  async answer(): Promise<Part | undefined> {
    if (this.run.finished?.status !== 'completed') return undefined;
    const result = this.run.root?.reply?.content.result;
    const link = FileLink.safeParse(result).data;
    if (link) return partOf({ $case: 'url', value: link.url }, link.media_type, link.name);
    const file = FileRef.safeParse(result).data;
    if (!file)
      return typeof result === 'object' && result !== null ? dataPart(result) : textPart(asText(result));
    const name = file.path.split('/').at(-1);
    const read = await this.api
      .call('attachment.read', { run_id: this.id, path: file.path })
      .catch(() => undefined);
    if (!read) return textPart(`The answer is the file ${name}, which cannot be sent.`);
    return partOf({ $case: 'raw', value: Buffer.from(read.base64, 'base64') }, read.media_type, name);
  }

  /** The answer as far as it is written, unless a reviewer or a later stage has yet to see it. */
  async draft(): Promise<string | undefined> {
    let task = this.run.root;
    const isFinal = (agentId: string): boolean =>
      this.run.edgesFrom(agentId, 'review').length + this.run.edgesFrom(agentId, 'next').length === 0;
    while (task?.handoff && isFinal(task.agentId)) task = task.handoff;
    if (!task || !isFinal(task.agentId)) return undefined;
    const { id, steps } = task;
    const streams = await this.api.call('run.streams', { run_id: this.id });
    return streams.find(
      ({ task_id, step_id, channel }) =>
        task_id === id && channel === 'text' && writesWords(steps.get(step_id)),
    )?.text;
  }

  private reasonFor(error: Problem): string {
    if (this.origin.from_run) return describeProblem(error);
    return TOLD_TO_OUTSIDERS.includes(error.code)
      ? error.message
      : `The team could not finish the task (${error.code}).`;
  }

  /** A warning's words may name the owner's files and servers, so an outsider gets only its code. */
  private caveat(warnings: Problem[]): string | undefined {
    if (warnings.length === 0) return undefined;
    if (this.origin.from_run) return warnings.map(({ message }) => message).join(' ');
    return `The team finished with warnings (${[...new Set(warnings.map(({ code }) => code))].join(', ')}).`;
  }

  private history(): Message[] {
    const questions = [...this.run.tasks.values()].filter(({ agentId }) => agentId === USER);
    return [
      messageOf(this, this.origin.message_id, Role.ROLE_USER, this.run.start.prompt),
      ...questions.flatMap(({ id, request, reply }) => [
        messageOf(this, `${this.id}-${id}`, Role.ROLE_AGENT, textOf(request)),
        ...(reply?.performative === 'INFORM'
          ? [messageOf(this, reply.message_id, Role.ROLE_USER, textOf(reply))]
          : []),
      ]),
    ];
  }
}

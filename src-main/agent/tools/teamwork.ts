import {
  asText,
  bodyOf,
  contentTypeOf,
  delegation,
  isSuccess,
  parametersOf,
  problemOf,
  responseOf,
} from '../../domain/messages';
import { ProblemError, fail } from '../../domain/problem';
import type { PlanSteps } from '../../protocol/events/plan';
import { VoteRules } from '../../protocol/events/vote';
import type { SearchQuery, SearchResult } from '../../protocol/frames/registry';
import { type Body, CONTENT_TYPE, Message, USER } from '../../protocol/hiacp';
import type { FoundAgent, Outgoing, RequestState, Teamwork, VoteOptions, VoteResult } from '../../skills/api';
import { complete } from '../model/complete';
import type { SendOptions, TaskConnection } from '../task-connection';
import { keysOf } from './step-keys';

const VOTE_DEADLINE_SECONDS = 300;

const OutgoingBody = Message.pick({ performative: true, content: true, content_type: true });

function bodyFrom({ performative, content, content_type }: Outgoing): Body {
  const parsed = OutgoingBody.safeParse({ performative, content, content_type: content_type ?? undefined });
  return (
    parsed.data ??
    fail(
      'bad_input',
      `A message needs a HIACP performative, not "${performative}", and an object as its content.`,
    )
  );
}

/** All that one step can do with the team, for a model's tools and for skills alike. */
export class TeamworkClient implements Teamwork {
  private readonly keyFor: ReturnType<typeof keysOf>;

  constructor(
    private readonly connection: TaskConnection,
    private readonly stepId: string,
  ) {
    this.keyFor = keysOf(stepId);
  }

  search(query: SearchQuery): Promise<SearchResult> {
    return this.connection.call('search', query);
  }

  async discover(
    capability: string,
    options: { limit?: number; threshold?: number } = {},
  ): Promise<FoundAgent[]> {
    const query = {
      capability_name: capability,
      limit: options.limit ?? undefined,
      similarity_threshold: options.threshold ?? undefined,
    };
    return (await this.search(query)).agents;
  }

  async send(message: Outgoing): Promise<string> {
    return (await this.request(message.receiver_id, bodyFrom(message), {})).id;
  }

  async sendAndWait(message: Outgoing, timeoutSeconds?: number): Promise<Message | null> {
    const options = { wait: true, timeout_seconds: timeoutSeconds ?? undefined };
    const { reply } = await this.request(message.receiver_id, bodyFrom(message), options);
    return reply?.performative === 'FAILURE' && problemOf(reply).code === 'timeout' ? null : reply;
  }

  async check(requestId: string, waitSeconds?: number): Promise<RequestState> {
    const { found, timed_out, reply } = await this.connection.call('status', {
      request_id: requestId,
      wait_seconds: waitSeconds,
    });
    if (!reply) return { success: false, status: found ? 'pending' : 'not_found', response: null };
    if (!isSuccess(reply)) return { success: false, status: 'error', response: responseOf(reply) };
    const status = timed_out ? 'completed_late' : 'completed';
    const { note } = reply.content;
    return { success: true, status, response: responseOf(reply), ...(typeof note === 'string' && { note }) };
  }

  async handoff(agent: string, payload?: unknown): Promise<void> {
    const { request } = this.connection;
    const unchanged = payload === undefined || payload === null || payload === '';
    const changed = (): Body => ({
      performative: 'DELEGATE_TASK',
      content: {
        task_name: request.content.task_name ?? 'task',
        parameters: { ...parametersOf(request), task: payload },
      },
      content_type: contentTypeOf(payload),
    });
    await this.request(agent, unchanged ? bodyOf(request) : changed(), { handoff: true });
  }

  broadcast(topic: string, payload: unknown): Promise<string[]> {
    return this.connection.call('broadcast', {
      step_id: this.stepId,
      key: this.keyFor(topic, payload),
      topic,
      payload,
    });
  }

  async helpers(
    tasks: { goal: string; context?: string }[],
  ): Promise<{ success: boolean; response: unknown }[]> {
    const ids = await this.connection.call('start_helpers', {
      key: this.keyFor('helpers', tasks),
      count: tasks.length,
    });
    return Promise.all(
      tasks.map(async ({ goal, context }, at) => {
        const reply = await this.ended(ids[at] ?? '', delegation(goal, 'task', { context }));
        return { success: isSuccess(reply), response: responseOf(reply) };
      }),
    );
  }

  async vote(
    { question, options, ...given }: VoteOptions,
    contextFor?: (voter: string) => string | undefined,
  ): Promise<VoteResult> {
    const voters = await this.connection.call('resolve', {
      names: given.voters?.length ? given.voters : this.connection.brief.delegates.map(({ id }) => id),
    });
    const rules = VoteRules.safeParse({
      question,
      options: [...new Set(options)],
      quorum: given.quorum ?? Math.floor(voters.length / 2) + 1,
      deadline_seconds: given.deadline_seconds ?? VOTE_DEADLINE_SECONDS,
      on_tie: given.on_tie ?? 'no_decision',
      on_silence: given.on_silence ?? 'abstain',
    }).data;
    if (!rules)
      fail(
        'invalid_call',
        'A vote needs a question, two or more different options, and a quorum and deadline above 0.',
      );
    if (rules.quorum > voters.length)
      fail('invalid_call', `A quorum of ${rules.quorum} needs more than ${voters.length} voter(s).`);
    const callTo = (voter: string): Body => ({
      performative: 'CFP',
      content: { ...rules, context: contextFor?.(voter) },
      content_type: CONTENT_TYPE.json,
    });
    const asked = await Promise.all(
      voters.map((voter) =>
        this.request(voter, callTo(voter), { wait: true, timeout_seconds: rules.deadline_seconds }),
      ),
    );
    return this.connection.call('close_vote', {
      step_id: this.keyFor('vote', rules),
      rules,
      request_ids: asked.map(({ id }) => id),
    });
  }

  readNotes(): Promise<Record<string, string>> {
    return this.connection.call('read_notes', {});
  }

  async writeNote(key: string, text: string): Promise<void> {
    await this.connection.call('write_note', { step_id: this.keyFor('note', key, text), key, text });
  }

  async setPlan(steps: PlanSteps): Promise<void> {
    await this.connection.call('set_plan', { step_id: this.stepId, steps });
  }

  async askUser(question: string, options?: string[]): Promise<string> {
    const reply = await this.ended(USER, {
      performative: 'QUERY_REF',
      content: { query: question, options: options ?? undefined },
    });
    if (!isSuccess(reply)) throw new ProblemError(problemOf(reply));
    return asText(responseOf(reply));
  }

  model(prompt: string): Promise<string> {
    return complete(this.connection, this.keyFor('model', prompt), prompt);
  }

  private request(
    receiver: string,
    body: Body,
    options: SendOptions,
  ): ReturnType<TaskConnection['sendMessage']> {
    return this.connection.sendMessage(this.stepId, this.keyFor(receiver, body), receiver, body, options);
  }

  /** For requests that the engine ends at their deadline, so that there is always a reply. */
  private async ended(receiver: string, body: Body): Promise<Message> {
    const { reply } = await this.request(receiver, body, { wait: true });
    return reply ?? fail('timeout', `${receiver} did not answer in time.`);
  }
}

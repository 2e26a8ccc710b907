// Each team as a model: /v1/models and /v1/chat/completions.
import { basename } from 'node:path';
import type { Response } from 'express';
import { newId } from '../../bus/ids';
import { API_CHAT } from '../../domain/features/triggers/kinds';
import { NoticeWait } from '../../domain/notice-wait';
import { problem } from '../../domain/problem';
import { caughtUp, readStart } from '../../domain/run-feed';
import type { RunState } from '../../domain/run/run-state';
import { waitOf } from '../../domain/run/waits';
import type { Api, Input, Notice } from '../../protocol/api';
import { HTTP_MAX } from '../../protocol/commands/unattended/http-api';
import type { ServedTeam } from '../../protocol/commands/unattended/triggers';
import { slugOf } from '../../team-files/slug';
import { detailsOf } from '../../engine/runs/result';
import { questionsOf } from '../cli/runs/waits';
import { type ChatRequest, chatOf } from './chat-request';
import { CompletionReply } from './completion-reply';
import { ApiError, RunFailure } from './errors';
import { settledText } from './settled-text';

export type RunTerms = Pick<Input<'run.start'>, 'allow' | 'mode'>;

const NOT_APPROVED = problem(
  'not_approved',
  `The run waited ${HTTP_MAX.approvalSeconds} seconds for its owner’s approval, and was stopped.`,
  { hint: 'Allow the skill beforehand, with "Allow always" or with --allow.' },
);
const REWRITTEN = problem('model_failed', 'The model began its answer anew, after a part had been streamed.');

export class Completions {
  private readonly running = new Set<Promise<void>>();
  private readonly created = Math.floor(Date.now() / 1000);

  constructor(
    private readonly api: Api,
    private readonly terms: RunTerms,
  ) {}

  async models(): Promise<object[]> {
    return (await this.teams()).map((team) => this.modelOf(team));
  }

  async model(name: string): Promise<object> {
    return this.modelOf(await this.teamNamed(name));
  }

  /** `gone` aborts when the client disconnects. */
  async complete(request: ChatRequest, response: Response, gone: AbortSignal): Promise<void> {
    if (this.running.size >= HTTP_MAX.runs)
      throw new ApiError(429, 'limit_reached', `At most ${HTTP_MAX.runs} completions may be under way.`);
    const work = this.run(request, response, gone);
    this.running.add(work);
    await work.finally(() => this.running.delete(work));
  }

  /** Resolves once every completion has ended, or has had its run stopped. */
  async ended(): Promise<void> {
    await Promise.allSettled(this.running);
  }

  private async teams(): Promise<ServedTeam[]> {
    return (await this.api.call('trigger.served', {})).filter(({ serves_model }) => serves_model);
  }

  private modelOf({ name }: ServedTeam): object {
    return { id: name, object: 'model', created: this.created, owned_by: 'muster' };
  }

  /** Some clients take no spaces in a model's name. */
  private async teamNamed(wanted: string): Promise<ServedTeam> {
    const teams = await this.teams();
    const namesOf = ({ name, team_path }: ServedTeam): string[] =>
      [slugOf(name), name, basename(team_path).replace(/(\.team)?\.\w+$/, '')].map((one) =>
        one.toLowerCase(),
      );
    const exact = teams.filter(({ name }) => name === wanted);
    const found =
      exact.length > 0 ? exact : teams.filter((team) => namesOf(team).includes(wanted.toLowerCase()));
    if (found.length === 1) return found[0]!;
    const served = teams.map(({ name }) => `"${name}"`).join(', ') || 'none';
    const message = `The model "${wanted.slice(0, 100)}" does not exist. The teams here are: ${served}.`;
    throw new ApiError(404, 'model_not_found', message, 'model');
  }

  private async start(request: ChatRequest): Promise<string> {
    const { api } = this;
    const { team_path, name } = await this.teamNamed(request.model);
    const chat = { team_path, chat_id: API_CHAT + newId() };
    const message = await chatOf(request, ({ name: fileName, base64 }) =>
      api.call('chat.attach', { ...chat, name: fileName, source: { base64 } }),
    );
    const declared = request.metadata
      ? (await api.call('team.open', { path: team_path })).team.inputs
      : undefined;
    const given = Object.entries(request.metadata ?? {}).filter(([key]) =>
      Object.hasOwn(declared ?? {}, key),
    );
    const inputs = Object.fromEntries(given.map(([key, value]) => [key, String(value)]));
    const started_by = { kind: 'api' as const, name };
    return (await api.call('run.start', { ...this.terms, ...chat, ...message, inputs, started_by })).run_id;
  }

  private async run(request: ChatRequest, response: Response, gone: AbortSignal): Promise<void> {
    const run_id = await this.start(request);
    const reply = new CompletionReply(response, request, run_id);
    let state: RunState | undefined;
    try {
      state = await readStart(this.api, run_id);
      const answer = await this.follow(run_id, state, request.stream ? reply : undefined, gone);
      if (answer === undefined) return;
      if (!answer.startsWith(reply.sent)) throw new RunFailure(REWRITTEN);
      reply.finish(answer, detailsOf(state));
    } finally {
      if (!state?.finished) await this.api.call('run.stop', { run_id }).catch(() => undefined);
    }
  }

  /** Gives the answer, unless the client has gone. A question is an answer too: the client's next turn replies to it. */
  private async follow(
    run_id: string,
    state: RunState,
    stream: CompletionReply | undefined,
    gone: AbortSignal,
  ): Promise<string | undefined> {
    const { api } = this;
    const concerns = (notice: Notice): boolean =>
      notice.type === 'deltas'
        ? stream !== undefined && notice.deltas.some((delta) => delta.run_id === run_id)
        : notice.type === 'run' && notice.run.run_id === run_id;
    const wait = new NoticeWait(api, concerns, gone);
    try {
      for (let lastFree = performance.now(); !gone.aborted; await wait.changed()) {
        const { status, error } = await api.call('run.get', { run_id });
        await caughtUp(api, run_id, state);
        if (state.finished?.status === 'completed') return state.finished.answer ?? '';
        if (state.finished || status !== 'running')
          throw new RunFailure(
            state.finished?.error ?? error ?? problem('cancelled', 'The run was cut off.'),
          );
        const questions = state.stopping ? [] : questionsOf(state);
        if (questions.length > 0) return questions.map(({ text }) => text).join('\n\n');
        if (waitOf(state) !== 'approval') lastFree = performance.now();
        if (performance.now() - lastFree > HTTP_MAX.approvalSeconds * 1000)
          throw new RunFailure(NOT_APPROVED, 403);
        stream?.streamUpTo(settledText(state, await api.call('run.streams', { run_id })));
      }
      return undefined;
    } finally {
      wait.close();
    }
  }
}

import pLimit from 'p-limit';
import { fail, toProblem } from '../../domain/problem';
import { readRun } from '../../domain/run-feed';
import type { InputValues } from '../../domain/team/inputs';
import type { Api } from '../../protocol/api';
import type { OpenApproval } from '../../protocol/events/approval';
import type { RunSummary } from '../../protocol/events/events';
import { MAX } from '../../protocol/limits';
import type { FeedScope } from '../../protocol/views/feed';
import { type ChatAddress, Directory } from './directory';

const STOP = /^\s*\/stop\s*$/i;

interface Sent {
  run_id: string;
  /** What the message did: began a run, joined or stopped the one going on, or answered its question. */
  delivery: 'started' | 'joined' | 'answered' | 'stopped';
}

/** What clients do to runs. One instance serves them all, since over HTTP each request has a server of its own. */
export class TeamAccess {
  readonly directory: Directory;
  /** From here on, a call that is cut off was not cancelled by its client. */
  closing = false;
  calls = 0;
  private readonly inTurn = pLimit(1);

  constructor(
    readonly api: Api,
    onlyTeam: string | undefined,
  ) {
    this.directory = new Directory(api, onlyTeam);
  }

  /** Everything that this server offers. */
  get scope(): FeedScope {
    return { team_path: this.directory.onlyTeam };
  }

  /** One message at a time, so that two which come together keep their order, and begin only one run in a chat. */
  send(
    find: () => Promise<ChatAddress>,
    text: string,
    client: string,
    inputs?: InputValues,
  ): Promise<Sent & ChatAddress & { cursor: number }> {
    return this.inTurn(async () => {
      const { team_path, chat_id } = await find();
      const chat = { team_path, chat_id };
      const after = await this.api.call('feed.head', {});
      const outcome = await this.deliver(chat, text, client, inputs);
      const added = await this.api.call('feed.read', { ...chat, after, limit: MAX.eventsPerPage });
      const own = added.find((entry) => entry.type === 'message' && entry.role === 'user');
      return { ...outcome, ...chat, cursor: own?.cursor ?? after };
    });
  }

  /** Oldest first. */
  async approvals(): Promise<{ approval: OpenApproval; run: RunSummary }[]> {
    const runs = await this.api.call('feed.unended', this.scope);
    return (await this.api.call('approval.list', {}))
      .toSorted((a, b) => a.created_at - b.created_at)
      .flatMap((approval) =>
        runs.filter(({ run_id }) => run_id === approval.run_id).map((run) => ({ approval, run })),
      );
  }

  /** Takes over a run whose host has gone. One that has an owner is left to it. */
  async resumeIfIdle(run_id: string): Promise<void> {
    const { status } = await this.api.call('run.get', { run_id });
    if (status === 'paused' || status === 'interrupted') await this.api.call('run.resume', { run_id });
  }

  /** The runs that clients started, that could go on, and that no host is running. */
  async resumable(scope: FeedScope): Promise<string[]> {
    const runs = await this.api.call('feed.unended', scope);
    const idle = runs.filter(({ status, mcp_client }) => status !== 'running' && mcp_client !== undefined);
    const waiting = idle.length > 0 ? await this.api.call('run.waiting', {}) : [];
    return idle.map(({ run_id }) => run_id).filter((id) => !waiting.some(({ run_id }) => run_id === id));
  }

  private async deliver(
    chat: ChatAddress,
    text: string,
    mcp_client: string,
    inputs?: InputValues,
  ): Promise<Sent> {
    const [latest] = await this.api.call('run.list', { chat_id: chat.chat_id, limit: 1 });
    const run_id = latest?.ended_at === null ? latest.run_id : undefined;
    if (STOP.test(text)) {
      if (run_id === undefined) fail('run_not_active', 'No run is going on in this conversation.');
      await this.api.call('run.stop', { run_id });
      return { run_id, delivery: 'stopped' };
    }
    const joined = run_id !== undefined && (await this.join(run_id, text));
    if (joined) return joined;

    const open = await this.api.call('feed.unended', this.scope);
    if (open.filter((run) => run.status === 'running' && run.mcp_client).length >= MAX.mcpRuns)
      fail('limit_reached', `MCP clients may have ${MAX.mcpRuns} runs going on at once.`, {
        retryable: true,
      });
    const run = await this.api.call('run.start', { ...chat, prompt: text, inputs, mcp_client });
    return { run_id: run.run_id, delivery: 'started' };
  }

  /** Undefined if the run has ended meanwhile, or waits at a limit and so would not read the message. */
  private async join(run_id: string, text: string): Promise<Sent | undefined> {
    const state = await readRun(this.api, run_id);
    if (state.isAtLimit()) return undefined;
    const [question] = state.openQuestions();
    try {
      if (question) await this.api.call('run.answer', { run_id, request_id: question.id, text });
      else await this.api.call('run.interject', { run_id, text });
    } catch (error) {
      const { code } = toProblem(error);
      if (code === 'already_answered') return this.join(run_id, text);
      if (code === 'run_not_active') return undefined;
      throw error;
    }
    await this.resumeIfIdle(run_id);
    return { run_id, delivery: question ? 'answered' : 'joined' };
  }
}

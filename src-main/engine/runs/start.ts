import { derivedId, newId } from '../../bus/ids';
import { firstOf } from '../../domain/first-of';
import { compose, delegation } from '../../domain/messages';
import { resolveAgent } from '../../domain/names';
import { valueOf } from '../../domain/problem';
import { RunState } from '../../domain/run/run-state';
import { type InputValues, fillInputs, requireInputs } from '../../domain/team/inputs';
import type { Store } from '../../journal/store';
import type { ParsedInput, TeamDocument } from '../../protocol/api';
import type { EventBody } from '../../protocol/events/events';
import { type Body, USER } from '../../protocol/hiacp';
import type { Team } from '../../protocol/team/team';
import type { Unfolded } from '../../team-files/subteams';
import { AgentSetup } from '../agents/agent-setup';
import { Secrets } from '../agents/secrets';
import type { TeamPlace } from '../agents/team-place';
import { Teams } from '../teams/teams';
import { ActiveRuns } from './active-runs';
import { placeOfChat } from './chat-folder';
import type { RunHooks, Start } from './hooks';
import { stopRun } from './rules/guards';
import { setBreakpoints } from './rules/holds';
import { raiseLimits } from './rules/limits';
import { type Recorded, type Run, refuseImported } from './run';

/** Nothing, once it has been sent. */
export function firstRequest(
  runId: string,
  state: RunState,
  message_id = derivedId(runId),
  body?: Body,
): EventBody[] {
  if (state.root || state.holds.size > 0) return [];
  const { to, prompt } = state.start;
  const envelope = { message_id, conversation_id: runId, sender_id: USER, receiver_id: to };
  return [
    { type: 'message', message: compose(envelope, body ?? delegation(prompt), Date.now()), via: 'user' },
  ];
}

/** How a feature's run differs from the user's. */
interface Variation {
  /** An id that was stored before the run, so that a kill cannot lead to a second one. */
  runId?: string;
  /** The team as it was read earlier, in place of its file. */
  pinned?: PinnedTeam;
  adapt?(team: Team): Team;
  playback?: Recorded;
  /** Of the first message, from which the ids of all tasks derive. */
  requestId?: string;
  /** Calls `begin` with the fields of the first event that it changes. */
  around?(runId: string, place: TeamPlace, begin: (changes: Partial<Start>) => Run): Promise<Run>;
}

export interface PinnedTeam extends Unfolded {
  document: TeamDocument;
}

interface Parts {
  home: string;
  store: Store;
  teams: Teams;
  secrets: Secrets;
  agentSetup: AgentSetup;
  runs: ActiveRuns;
  hooks: RunHooks[];
}

/** Starts runs, and resumes those that no host owns. */
export class RunStarter {
  readonly commands = {
    'run.start': async (input: ParsedInput<'run.start'>) =>
      this.parts.runs.summary((await this.start(input, { runId: input.run_id })).id),
    'run.resume': (input: ParsedInput<'run.resume'>) =>
      this.resume(input).then(() => this.parts.runs.summary(input.run_id)),
  };

  constructor(private readonly parts: Parts) {}

  async start(
    request: ParsedInput<'run.start'>,
    { runId, pinned, adapt, playback, requestId, around }: Variation = {},
  ): Promise<Run> {
    const { teams, store, agentSetup, secrets, runs, hooks } = this.parts;
    const { prompt, chat_id = newId(), arrival } = request;
    const { document, team, subteams } = pinned ?? (await this.pin(request.team_path));
    teams.requireTrust(document.path);
    const place = {
      ...this.placeOf(document, request),
      team: adapt?.(team) ?? team,
      ...(subteams && { subteams }),
    };
    const own = place.workspace;
    for (const one of hooks) Object.assign(place, await one.beforeStart?.(place, { ...request, chat_id }));
    const receiver = valueOf(resolveAgent(request.to ?? place.team.lead, place.team.agents));
    for (const workspace of [own, ...(subteams ?? []).map((inner) => inner.workspace)])
      if (workspace) await teams.prepareWorkspace(workspace);
    const allowed = await this.allowList(place, request.allow);
    const { default_model } = store.preferences.settings();
    agentSetup.learnSecrets(place, default_model);
    const inputs = secrets.hide(requireInputs(team, request.inputs, team.inputs && this.lastInputs(chat_id)));
    const filled = fillInputs(place.team, inputs);
    for (const agent of filled.agents) agentSetup.withSecrets(agent, filled, playback !== undefined);

    const id = runId ?? arrival?.run_id ?? newId();
    const begin = (changes: Partial<Start>): Run => {
      this.endTurnAtLimit(chat_id);
      const at = Date.now();
      const start: Start = {
        type: 'run_started',
        ...place,
        ...(team.inputs && { team: filled, inputs }),
        default_model,
        chat_id,
        prompt,
        to: receiver.id,
        ...changes,
      };
      for (const one of hooks) Object.assign(start, one.atStart?.(start, at, request));
      const state = new RunState({ ...secrets.hideInEvent(start), seq: 1, at });
      const run = runs.writerOf(id, state, playback);
      run.begin();
      run.record(
        ...setBreakpoints(state, request.breakpoints),
        ...firstRequest(id, state, playback?.requestId ?? requestId, arrival?.body),
      );
      runs.adopt(run, allowed);
      run.commitOrFail();
      return run;
    };
    return around ? around(id, place, begin) : begin({});
  }

  async resume({ run_id, allow, breakpoints, more }: ParsedInput<'run.resume'>): Promise<void> {
    const { store, runs, teams, hooks } = this.parts;
    const { ended_at, team_path } = runs.summary(run_id);
    const start = store.journal.startOf(run_id);
    refuseImported(start);
    if (ended_at !== null) return;
    teams.requireTrust(team_path);
    for (const one of hooks) await one.beforeResume?.(run_id, start);
    await teams.prepareWorkspace(start.workspace);
    const allowed = await this.allowList(start, allow);
    // From the claim on, nothing is awaited, so that two commands cannot both take the run.
    if (runs.owned(run_id) || store.journal.claim(run_id) !== undefined) return;
    const run = runs.load(run_id);
    const atLimit = run.state.isAtLimit();
    if (atLimit && !more) return store.journal.release(run_id);
    run.record(
      { type: 'run_resumed' },
      ...(atLimit ? [raiseLimits(run.state)] : []),
      ...setBreakpoints(run.state, breakpoints),
      ...firstRequest(run_id, run.state),
    );
    runs.adopt(run, allowed);
    run.commitOrFail();
  }

  async pin(teamPath: string): Promise<PinnedTeam> {
    const document = await this.parts.teams.readRunnable(teamPath);
    return { document, ...(await this.parts.teams.unfold(document)) };
  }

  async allowList(place: TeamPlace, names: string[] = []): Promise<string[]> {
    return firstOf(this.parts.hooks, (one) => one.resolveAllowList?.(place, names)) ?? names;
  }

  placeOf(document: TeamDocument, chat: { chat_id?: string; workspace?: string }): TeamPlace {
    return placeOfChat(this.parts.store.journal, this.parts.home, document, chat);
  }

  lastInputs(chat_id: string): InputValues {
    const { journal } = this.parts.store;
    const last = journal.lastTurn(chat_id);
    return (last && journal.startOf(last.run_id).inputs) ?? {};
  }

  /** A new message takes the place of a turn that waits at a limit. That turn ends, so that the new one knows of it. */
  private endTurnAtLimit(chat_id: string): void {
    const { journal } = this.parts.store;
    const last = journal.lastTurn(chat_id);
    if (last?.status !== 'paused' || journal.claim(last.run_id) !== undefined) return;
    try {
      const run = this.parts.runs.load(last.run_id);
      if (!run.state.limit) return;
      run.record(stopRun(run.state.limit.problem));
      run.commit();
    } finally {
      journal.release(last.run_id);
    }
  }
}

import { setImmediate as breathe } from 'node:timers/promises';
import { newId } from '../../../bus/ids';
import { isRequest, textOf } from '../../../domain/messages';
import { toProblem } from '../../../domain/problem';
import { RunState } from '../../../domain/run/run-state';
import { fillInputs, valuesOf } from '../../../domain/team/inputs';
import type { ParsedInput } from '../../../protocol/api';
import type { EventBody, EventOf, RunEvent, RunSummary } from '../../../protocol/events/events';
import { USER } from '../../../protocol/hiacp';
import { MAX } from '../../../protocol/limits';
import type { Core } from '../../core';
import { type Handlers, withParts } from '../../feature';
import { raiseLimits } from '../../runs/rules/limits';
import { refuseImported } from '../../runs/run';
import { firstRequest } from '../../runs/start';
import { AttachmentFolders } from '../attachments/folders';
import type { Copies } from '../changes';
import { copyOrder } from '../changes/places';
import type { jobs } from './jobs';
import { cutAfter, forkEvents, forkPoint } from './point';
import { type Setup, isReshaped, settingChanges, withCurrent } from './team';

interface Parts extends Pick<
  Core,
  'store' | 'teams' | 'secrets' | 'agentSetup' | 'runs' | 'starter' | 'notices' | 'threads'
> {
  copies: Copies;
  attachments: AttachmentFolders;
}

function forkableStart({ store: { journal } }: Parts, runId: string): EventOf<'run_started'> {
  const start = journal.startOf(runId);
  refuseImported(start);
  return start;
}

async function currentSetup(
  { teams, store }: Parts,
  { team_path, inputs }: EventOf<'run_started'>,
): Promise<Setup> {
  const { team } = await teams.unfold(await teams.readRunnable(team_path));
  return {
    team: fillInputs(team, valuesOf(team, inputs)),
    default_model: store.preferences.settings().default_model,
  };
}

/** The chat shows and remembers what the fork was really asked. */
function askedIn(state: RunState): { prompt: string; to: string } | undefined {
  const request =
    state.root?.request ??
    [...state.dueHolds]
      .map(({ held, release }) => release?.message ?? held.message)
      .find((message) => message.sender_id === USER && isRequest(message));
  return request && { prompt: textOf(request), to: request.receiver_id };
}

async function fork(parts: Parts, input: ParsedInput<'run.fork'>): Promise<RunSummary> {
  const { store, agentSetup, secrets, runs, notices, attachments } = parts;
  const { run_id, seq, current_team, allow, intervention, breakpoints, more } = input;
  const origin = forkableStart(parts, run_id);
  parts.teams.requireTrust(origin.team_path);
  const { team, default_model } = current_team
    ? withCurrent(origin, await currentSetup(parts, origin))
    : origin;
  await parts.teams.prepareWorkspace(origin.copied_from ?? origin.workspace);
  const allowed = await parts.starter.allowList({ ...origin, team }, allow);
  const events = await store.journal.eventsInPages(run_id, seq);
  const point = forkPoint(events, seq);
  const id = newId();
  const order = copyOrder(origin, { run_id, ...cutAfter(events, point.kept) });
  return parts.copies.within(id, order, async (places) => {
    const start = { ...origin, ...places, team, default_model };
    const state = await stateAtCut(run_id, start, events.slice(0, point.kept));
    agentSetup.learnSecrets(state.start, default_model);
    const wishes = { run_id, changes: settingChanges(origin, state.start), intervention, breakpoints };
    const stamp = (body: EventBody): RunEvent => {
      const event = { ...secrets.hideInEvent(body), seq: state.lastSeq + 1, at: Date.now() };
      state.apply(event);
      return event;
    };
    const own = forkEvents(state, point, wishes, Date.now()).map(stamp);
    if (more) own.push(stamp(raiseLimits(state)));
    Object.assign(state.start, askedIn(state));

    attachments.shareWithFork(state.start.chat_id, origin.chat_id);
    const run = runs.writerOf(id, state);
    store.journal.append(id, [state.start, ...own], { fork: true });
    notices.runChanged(id);
    run.record(...firstRequest(id, state));
    runs.adopt(run, allowed);
    run.commitOrFail();
    return runs.summary(id);
  });
}

/** The fork as its origin stood after these events. `start` is the origin's, with the fork's team and workspace. */
async function stateAtCut(runId: string, start: EventOf<'run_started'>, kept: RunEvent[]): Promise<RunState> {
  // The reused events keep their spacing and end now, so the fork reads as one unbroken run.
  const shift = Date.now() - (kept.at(-1) ?? start).at;
  const state = new RunState({
    ...start,
    at: start.at + shift,
    chat_id: newId(),
    mcp_client: undefined,
    started_by: undefined,
    visit: undefined,
    fork: { run_id: runId, seq: kept.length, chat_id: start.chat_id, before: start.at },
  });
  for (const event of kept.slice(1)) {
    state.apply({ ...event, at: event.at + shift });
    if (event.seq % MAX.eventsPerPage === 0) await breathe();
  }
  return state;
}

const reading = ({ threads }: Parts) => threads.shared<typeof jobs>('features/forks');

const COMMANDS: Handlers<'run.fork' | 'run.fork_preview' | 'run.compare' | 'chat.inherited', Parts> = {
  'run.fork': fork,

  async 'run.fork_preview'(parts, { run_id, seq }) {
    const origin = forkableStart(parts, run_id);
    const { cut, ...rest } = await reading(parts).ask('preview', {
      run: parts.runs.summary(run_id),
      seq,
    });
    const files = await parts.copies.versions
      .ask('describeCopies', copyOrder(origin, { run_id, ...cut }))
      .catch((error: unknown) => `Its files cannot be copied. ${toProblem(error).message}`);
    const preview = { ...rest, files };
    try {
      const current = await currentSetup(parts, origin);
      const changes = settingChanges(origin, withCurrent(origin, current));
      return { ...preview, changes, reshaped: isReshaped(origin.team, current.team) };
    } catch (error) {
      return { ...preview, changes: [], reshaped: false, team_problem: toProblem(error) };
    }
  },

  'run.compare': (parts, { a, b }) =>
    reading(parts).ask('compare', { a: parts.runs.summary(a), b: parts.runs.summary(b) }),

  'chat.inherited': ({ store }, { chat_id }) => store.journal.turnsBefore(chat_id, 0, MAX.historyTurns),
};

/** Forking a run from any of its events, and comparing two runs. */
export const forks = (parts: Parts) => ({ commands: withParts(parts, COMMANDS) });

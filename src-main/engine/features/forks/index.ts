import { setImmediate as breathe } from 'node:timers/promises';
import { isRequest, textOf } from '../../../domain/messages';
import { toProblem } from '../../../domain/problem';
import { RunState } from '../../../domain/run/run-state';
import { fillInputs, valuesOf } from '../../../domain/team/inputs';
import type { ParsedInput } from '../../../protocol/api';
import type { EventBody, EventOf, RunEvent, RunSummary } from '../../../protocol/events/events';
import { USER } from '../../../protocol/hiacp';
import { MAX } from '../../../protocol/limits';
import type { Context, Handlers } from '../../feature';
import { firstRequest, newId, prepareWorkspace } from '../../runs/commands';
import { refuseImported } from '../../runs/imported';
import { raiseLimits } from '../../runs/rules/limits';
import { Run } from '../../runs/run';
import { copyOrder, withCopies } from '../changes/places';
import { resolveAllowList } from '../skills/allow-list';
import { type ForkPoint, cutAfter, forkEvents, forkPoint } from './point';
import { type Setup, isReshaped, settingChanges, withCurrent } from './team';

function forkableStart({ store: { journal } }: Context, runId: string): EventOf<'run_started'> {
  journal.summary(runId);
  const { start } = RunState.from(journal.events(runId, 0, 1));
  refuseImported(start);
  return start;
}

async function currentSetup(
  { teams, store }: Context,
  { team_path, inputs }: EventOf<'run_started'>,
): Promise<Setup> {
  const { team } = await teams.unfold(await teams.readRunnable(team_path));
  return {
    team: fillInputs(team, valuesOf(team, inputs)),
    default_model: store.preferences.settings().default_model,
  };
}

/** A page at a time, so that a long run does not hold up the host. */
async function eventsUpTo({ store: { journal } }: Context, runId: string, seq: number): Promise<RunEvent[]> {
  const events: RunEvent[] = [];
  for (;;) {
    const page = journal.events(runId, events.length, Math.min(MAX.eventsPerPage, seq - events.length));
    if (page.length === 0) return events;
    events.push(...page);
    await breathe();
  }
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

async function fork(context: Context, input: ParsedInput<'run.fork'>): Promise<RunSummary> {
  const { run_id, seq, current_team, allow } = input;
  const origin = forkableStart(context, run_id);
  context.teams.requireTrust(origin.team_path);
  const { team, default_model } = current_team
    ? withCurrent(origin, await currentSetup(context, origin))
    : origin;
  await prepareWorkspace(context, origin.copied_from ?? origin.workspace);
  const allowed = await resolveAllowList(context, { ...origin, team }, allow);
  const events = await eventsUpTo(context, run_id, seq);
  const point = forkPoint(events, seq);
  const id = newId();
  const order = copyOrder(origin, { run_id, ...cutAfter(events, point.kept) });
  return withCopies(context, id, order, (places) =>
    begin(context, input, {
      id,
      origin,
      start: { ...origin, ...places, team, default_model },
      events,
      point,
      allowed,
    }),
  );
}

interface Fork {
  id: string;
  origin: EventOf<'run_started'>;
  /** The origin's start, with the fork's team and workspace. */
  start: EventOf<'run_started'>;
  events: RunEvent[];
  point: ForkPoint;
  allowed: string[];
}

async function begin(
  { store, outfitter, secrets, runtime }: Context,
  input: ParsedInput<'run.fork'>,
  { id, origin, start, events, point, allowed }: Fork,
): Promise<RunSummary> {
  const { run_id, intervention, breakpoints } = input;
  // The reused events keep their spacing and end now, so the fork reads as one unbroken run.
  const shift = Date.now() - (events[point.kept - 1] ?? origin).at;
  const state = new RunState({
    ...start,
    at: origin.at + shift,
    chat_id: newId(),
    mcp_client: undefined,
    visit: undefined,
    fork: { run_id, seq: point.kept, chat_id: origin.chat_id, before: origin.at },
  });
  for (const event of events.slice(1, point.kept)) {
    state.apply({ ...event, at: event.at + shift });
    if (event.seq % MAX.eventsPerPage === 0) await breathe();
  }
  // Resolving the team's secrets first lets them be taken out of an edited message too.
  for (const agent of start.team.agents) outfitter.skillsFor(state.start, agent);
  const wishes = { run_id, changes: settingChanges(origin, state.start), intervention, breakpoints };
  const stamp = (body: EventBody): RunEvent => {
    const event = { ...secrets.hideInEvent(body), seq: state.lastSeq + 1, at: Date.now() };
    state.apply(event);
    return event;
  };
  const own = forkEvents(state, point, wishes, Date.now()).map(stamp);
  if (input.more) own.push(stamp(raiseLimits(state)));
  Object.assign(state.start, askedIn(state));

  outfitter.attachments.shareWithFork(state.start.chat_id, origin.chat_id);
  const run = new Run(id, state, runtime);
  store.journal.append(run.id, [state.start, ...own], { fork: true });
  runtime.notices.runChanged(run.id);
  run.record(...firstRequest(run.id, state));
  runtime.adopt(run, allowed);
  return runtime.summary(run.id);
}

export const forkCommands: Handlers<'run.fork' | 'run.fork_preview' | 'run.compare' | 'chat.inherited'> = {
  'run.fork': fork,

  async 'run.fork_preview'(context, { run_id, seq }) {
    const origin = forkableStart(context, run_id);
    const { cut, ...rest } = await context.reading.ask('previewFork', {
      run: context.runtime.summary(run_id),
      seq,
    });
    const files = await context.versions
      .ask('describeCopies', copyOrder(origin, { run_id, ...cut }))
      .catch((error: unknown) => `Its files cannot be copied. ${toProblem(error).message}`);
    const preview = { ...rest, files };
    try {
      const current = await currentSetup(context, origin);
      const changes = settingChanges(origin, withCurrent(origin, current));
      return { ...preview, changes, reshaped: isReshaped(origin.team, current.team) };
    } catch (error) {
      return { ...preview, changes: [], reshaped: false, team_problem: toProblem(error) };
    }
  },

  'run.compare': ({ reading, runtime }, { a, b }) =>
    reading.ask('compare', { a: runtime.summary(a), b: runtime.summary(b) }),

  'chat.inherited': ({ store }, { chat_id }) => store.journal.turnsBefore(chat_id, 0, MAX.historyTurns),
};

import { randomBytes } from 'node:crypto';
import { derivedId } from '../../bus/ids';
import { compose, delegation } from '../../domain/messages';
import { resolveAgent } from '../../domain/names';
import { ProblemError, fail } from '../../domain/problem';
import { RunState } from '../../domain/run/run-state';
import { type InputValues, fillInputs, requireInputs } from '../../domain/team/inputs';
import type { ParsedInput } from '../../protocol/api';
import type { EventBody } from '../../protocol/events/events';
import { VISIT_CHAT } from '../../protocol/frames/outside';
import { type Body, USER } from '../../protocol/hiacp';
import { MAX } from '../../protocol/limits';
import type { Team } from '../../protocol/team/team';
import { requireWorkspace } from '../../workspace/missing';
import type { Context, Handlers } from '../feature';
import { copyOrder, inChatsCopy, undoneInChat, withCopies } from '../features/changes/places';
import type { Playback } from '../features/checks/playback';
import { setBreakpoints } from '../features/debugger';
import { inheritedText } from '../features/privacy/inherited';
import { resolveAllowList } from '../features/skills/allow-list';
import { placeOf } from '../teams/commands';
import { manualFolder, realPath } from '../teams/teams';
import { refuseImported } from './imported';
import { needsPerson } from './rules/clock';
import { stopRun } from './rules/guards';
import { raiseLimits } from './rules/limits';
import { Run } from './run';

export const newId = (): string => randomBytes(6).toString('hex');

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

export async function prepareWorkspace({ home }: Context, workspace: string): Promise<void> {
  const hint = "Change the team's workspace.";
  await requireWorkspace(workspace, home);
  if (realPath(workspace) === home)
    fail('team_invalid', "A team's workspace cannot be Muster's data folder.", { hint });
  if (workspace === manualFolder(home)) await (await import('../teams/manual')).writeManual(workspace);
}

function lastInputs({ store: { journal } }: Context, chat_id: string): InputValues {
  const [last] = journal.list({ chat_id, limit: 1 });
  return (last && RunState.from(journal.events(last.run_id, 0, 1)).start.inputs) ?? {};
}

/** A new message takes the place of a turn that waits at a limit. That turn ends, so that the new one knows of it. */
function endTurnAtLimit({ store: { journal }, runtime }: Context, chat_id: string): void {
  const [last] = journal.list({ chat_id, limit: 1 });
  if (last?.status !== 'paused' || journal.claim(last.run_id) !== undefined) return;
  try {
    const run = new Run(last.run_id, RunState.from(journal.events(last.run_id)), runtime);
    if (!run.state.limit) return;
    run.record(stopRun(run.state.limit.problem));
    run.commit();
  } finally {
    journal.release(last.run_id);
  }
}

/** How a check's run differs from the user's. */
interface Variation {
  adapt?: (team: Team) => Team;
  playback?: Playback;
  /** It works on its own copy of the workspace. */
  copied?: boolean;
}

export async function startRun(
  context: Context,
  {
    team_path,
    prompt,
    chat_id = newId(),
    to,
    inputs,
    allow,
    breakpoints,
    mcp_client,
    arrival,
  }: ParsedInput<'run.start'>,
  { adapt = (team) => team, playback, copied }: Variation = {},
): Promise<Run> {
  const { teams, store, outfitter, secrets, runtime } = context;
  // Its next task would be told all that was said there.
  if (!arrival && chat_id.startsWith(VISIT_CHAT))
    fail('bad_input', 'That chat belongs to a caller outside the team.', { hint: 'Start a new one.' });
  const document = await teams.readRunnable(team_path);
  const { team, subteams } = await teams.unfold(document);
  const real = { ...placeOf(document), team: adapt(team), ...(subteams && { subteams }) };
  const place = await inChatsCopy(context, real, chat_id);
  const receiver = resolveAgent(to ?? place.team.lead, place.team.agents);
  if (!receiver.ok) throw new ProblemError(receiver.problem);
  for (const { workspace } of [real, ...(subteams ?? [])])
    if (workspace) await prepareWorkspace(context, workspace);
  const allowed = await resolveAllowList(context, place, allow);
  // Resolving the team's secrets first lets them be taken out of the prompt too.
  for (const agent of place.team.agents) outfitter.skillsFor(place, agent);
  const { default_model } = store.preferences.settings();
  secrets.learn(
    [default_model, team.model, ...team.agents.map(({ model }) => model)].map((one) => one?.api_key),
  );

  const values = secrets.hide(requireInputs(team, inputs, team.inputs && lastInputs(context, chat_id)));
  const filled = fillInputs(place.team, values);
  for (const agent of filled.agents) outfitter.withSecrets(agent, filled, playback !== undefined);
  const undone = await undoneInChat(context, chat_id);
  endTurnAtLimit(context, chat_id);
  const at = Date.now();
  const private_text = inheritedText(context, chat_id, at, {
    team: filled,
    mcp_client,
    visit: arrival?.visit,
  });
  const start = {
    type: 'run_started' as const,
    ...place,
    ...(team.inputs && { team: filled, inputs: values }),
    default_model,
    chat_id,
    prompt,
    to: receiver.value.id,
    ...(private_text.length > 0 && { private_text }),
    ...(undone.length > 0 && { undone }),
    ...(mcp_client && { mcp_client }),
    ...(arrival && { visit: arrival.visit }),
  };
  const id = arrival?.run_id ?? newId();
  const begin = (places: object): Run => {
    const state = new RunState({
      ...secrets.hideInEvent({ ...start, ...places }),
      seq: 1,
      at: copied ? Date.now() : at,
    });
    if (!arrival) outfitter.attachments.shareNamedIn(chat_id, prompt);
    const run = new Run(id, state, runtime, playback);
    run.begin();
    run.record(
      ...setBreakpoints(state, breakpoints),
      ...firstRequest(id, state, playback?.recording.request_id, arrival?.body),
    );
    runtime.adopt(run, allowed);
    return run;
  };
  return copied ? withCopies(context, id, copyOrder(place), begin) : begin({});
}

type Names =
  | 'chat.inputs'
  | 'chat.list'
  | 'run.list'
  | 'run.get'
  | 'run.events'
  | 'run.streams'
  | 'run.start'
  | 'run.resume'
  | 'run.pause';

export const runCommands: Handlers<Names> = {
  'chat.list': ({ store }, { team_path, ...filter }) => store.journal.chats(realPath(team_path), filter),
  'chat.inputs': (context, { chat_id }) => lastInputs(context, chat_id),
  'run.list': ({ store, runtime }, filter) =>
    store.journal.list(filter).map((run) => runtime.withBreakdown(run)),
  'run.get': ({ runtime }, { run_id }) => runtime.summary(run_id),
  'run.streams': ({ runtime }, { run_id }) => runtime.dispatcher.streamsOf(run_id),

  'run.events'({ store: { journal } }, { run_id, after }) {
    const events = journal.events(run_id, after, MAX.eventsPerPage);
    // No events is a fair answer, but only for a run that exists.
    if (events.length === 0) journal.summary(run_id);
    return events;
  },

  'run.start': async (context, input) => context.runtime.summary((await startRun(context, input)).id),

  async 'run.resume'(context, { run_id, allow, breakpoints, more }) {
    const { store, runtime, teams } = context;
    const before = runtime.summary(run_id);
    const { start } = RunState.from(store.journal.events(run_id, 0, 1));
    refuseImported(start);
    if (before.ended_at !== null) return before;
    teams.requireTrust(before.team_path);
    if (start.copied_from) await context.versions.ask('restoreCopies', run_id);
    await prepareWorkspace(context, start.workspace);
    const allowed = await resolveAllowList(context, start, allow);
    // From the claim on, nothing is awaited, so that two commands cannot both take the run.
    if (runtime.owned(run_id) || store.journal.claim(run_id) !== undefined) return runtime.summary(run_id);
    const run = new Run(run_id, RunState.from(store.journal.events(run_id)), runtime);
    const atLimit = run.state.isAtLimit();
    if (atLimit && !more) {
      store.journal.release(run_id);
      return runtime.summary(run_id);
    }
    run.record(
      { type: 'run_resumed' },
      ...(atLimit ? [raiseLimits(run.state)] : []),
      ...setBreakpoints(run.state, breakpoints),
      ...firstRequest(run_id, run.state),
    );
    runtime.adopt(run, allowed);
    return runtime.summary(run_id);
  },

  'run.pause'({ runtime }, { run_id }) {
    const run = runtime.owned(run_id);
    // A run at a limit is let go by the runtime, once what it has under way has ended.
    if (!run || run.state.isAtLimit() || !needsPerson(run.state)) return false;
    runtime.release(run);
    return true;
  },
};

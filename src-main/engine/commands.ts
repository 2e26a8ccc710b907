// The core's own commands: settings, teams, agents and runs.
import { version } from '../../package.json';
import { fail } from '../domain/problem';
import type { OpenApproval } from '../protocol/events/approval';
import { MAX } from '../protocol/limits';
import { makeWorkspace } from '../workspace/missing';
import type { Core } from './core';
import type { Handlers, Prefixed } from './feature';
import { needsPerson } from './runs/rules/clock';
import { checkFolder } from './teams/chosen-folder';
import { realPath } from './teams/teams';

function openApprovals({ store, runs }: Core): OpenApproval[] {
  const asked = store.journal.approvalsOfOpenRuns();
  const askedAt = new Map(asked.map(({ approval_id, at }) => [approval_id, at]));
  return [...new Set(asked.map(({ run_id }) => run_id))].flatMap((run_id) => {
    const state = runs.stateOf(run_id);
    // The run that began it shows them as its own.
    if (state.start.visit?.from_run) return [];
    return state.openApprovals().flatMap((approval) => {
      const created_at = askedAt.get(approval.approval_id);
      return created_at === undefined
        ? []
        : [{ ...approval, run_id, team_name: state.start.team.name, created_at }];
    });
  });
}

type Names =
  | Prefixed<'app' | 'settings' | 'team' | 'grant'>
  | 'approval.list'
  | `run.${'list' | 'get' | 'events' | 'streams' | 'pause'}`
  | 'trace.excerpt'
  | 'cancel'
  | 'registry.list'
  | 'agent.log'
  | 'chat.check_folder'
  | 'chat.inputs';

export const CORE_COMMANDS: Handlers<Names, Core> = {
  'app.info': ({ home }) => ({ version, home }),
  'settings.get': ({ store }) => store.preferences.settings(),
  'settings.set': ({ store }, changes) => store.preferences.changeSettings(changes),
  cancel: ({ cancellations }, { ticket }) => (cancellations.cancel(ticket), null),

  'team.list': ({ teams }) => teams.list(),
  'team.create': ({ teams }, { name, team }) => teams.create(name, team),
  'team.copy': ({ teams }, { path, team }) => teams.copy(path, team),
  'team.import': ({ teams }, { file_name, text }) => teams.import(file_name, text),
  'team.open': async ({ teams, openTeam }, { path, trust }) =>
    openTeam.follow(await teams.open(path, trust ?? false)),
  'team.save': async ({ teams, openTeam }, { path, team, revision }) =>
    openTeam.follow(await teams.save(path, team, revision)),
  'team.activate': ({ openTeam }, { path }) => openTeam.activate(realPath(path)).then(() => null),
  'team.remove': ({ openTeam }, { path }) => openTeam.remove(realPath(path), async () => null),
  async 'team.rename_file'({ teams, openTeam }, { path }) {
    const document = await teams.read(path);
    await teams.requireRenamable(document);
    return openTeam.remove(document.path, () => teams.rename(document));
  },
  async 'team.make_workspace'({ teams }, { path, workspace }) {
    const document = await teams.readTrusted(path);
    if (document.workspace !== workspace)
      fail('conflict', "The team's workspace has been changed meanwhile.");
    await makeWorkspace(workspace);
    return null;
  },

  'registry.list': ({ agents }, { team_path }) =>
    agents.instances(realPath(team_path)).map((one) => one.entry()),
  'agent.log': ({ agents }, { team_path, agent_id }) => agents.logOf(realPath(team_path), agent_id),

  'chat.check_folder': async ({ teams, home }, { team_path, path }) =>
    checkFolder(path, await teams.read(team_path), home),
  'chat.inputs': ({ starter }, { chat_id }) => starter.lastInputs(chat_id),
  'run.list': ({ store, runs }, filter) => store.journal.list(filter).map((run) => runs.withBreakdown(run)),
  'run.get': ({ runs }, { run_id }) => runs.summary(run_id),
  'run.streams': ({ runs }, { run_id }) => runs.dispatcher.streamsOf(run_id),
  'run.events'({ store: { journal } }, { run_id, after }) {
    const events = journal.events(run_id, after, MAX.eventsPerPage);
    // No events is a fair answer, but only for a run that exists.
    if (events.length === 0) journal.summary(run_id);
    return events;
  },
  'trace.excerpt': ({ outlines }, query) => outlines.ask('excerpt', query),

  'run.pause'({ runs }, { run_id }) {
    const run = runs.owned(run_id);
    // A run at a limit is let go by itself, once what it has under way has ended.
    if (!run || run.state.isAtLimit() || !needsPerson(run.state)) return false;
    runs.release(run);
    return true;
  },

  'approval.list': openApprovals,
  'grant.list': ({ store }) => store.preferences.grants(),
  'grant.revoke': ({ store }, { grant_id }) => (store.preferences.revokeGrant(grant_id), null),
};

import { fail } from '../../domain/problem';
import type { TeamDocument } from '../../protocol/api';
import { makeWorkspace } from '../../workspace/missing';
import type { TeamPlace } from '../agents/agent-setup';
import { specsOf } from '../agents/specs';
import type { Context, Handlers, Prefixed } from '../feature';
import { realPath } from './teams';

const OPEN_TEAM = 'open team';

export function placeOf({ team, path, workspace }: TeamDocument): TeamPlace {
  return { team, team_path: path, workspace };
}

/** Brings the open team's processes, and its runs, in step with the file. */
export async function keepInStep(context: Context, document: TeamDocument): Promise<TeamDocument> {
  const { runtime, outfitter, activeTeam } = context;
  const { path, team, trusted, issues } = document;
  if (path === activeTeam) {
    const mayStart = trusted && issues.every(({ severity }) => severity === 'warning');
    const agents = mayStart ? team.agents : [];
    runtime.crew.need(
      OPEN_TEAM,
      agents.flatMap((agent) => specsOf(outfitter, placeOf(document), agent)),
    );
  }
  await runtime.admitNewcomers(path);
  return document;
}

export const teamCommands: Handlers<Prefixed<'team' | 'registry'> | 'agent.log'> = {
  'team.list': ({ teams }) => teams.list(),
  'team.create': ({ teams }, { name, team }) => teams.create(name, team),
  'team.copy': ({ teams }, { path, team }) => teams.copy(path, team),
  'team.import': ({ teams }, { file_name, text }) => teams.import(file_name, text),
  'team.open': async (context, { path, trust }) =>
    keepInStep(context, await context.teams.open(path, trust ?? false)),
  'team.save': async (context, { path, team, revision }) =>
    keepInStep(context, await context.teams.save(path, team, revision)),

  async 'team.remove'(context, { path }) {
    context.network.forget(realPath(path));
    if (context.activeTeam === realPath(path)) {
      context.activeTeam = undefined;
      context.runtime.crew.need(OPEN_TEAM, []);
    }
    context.runtime.releaseTeam(realPath(path));
    await context.outside().doors.unpublish(realPath(path));
    await context.teams.remove(path);
    return null;
  },

  async 'team.make_workspace'({ teams }, { path, workspace }) {
    const document = await teams.read(path);
    teams.requireTrust(document.path);
    if (document.workspace !== workspace)
      fail('conflict', "The team's workspace has been changed meanwhile.");
    await makeWorkspace(workspace);
    return null;
  },

  async 'team.activate'(context, { path }) {
    context.activeTeam = realPath(path);
    await keepInStep(context, await context.teams.read(path));
    await context.workshop.watch(context.outfitter.foldersOf(realPath(path)));
    return null;
  },

  'registry.list': ({ runtime }, { team_path }) =>
    runtime.crew.members(realPath(team_path)).map((member) => member.entry()),

  async 'registry.search'({ teams, store, outfitter, runtime }, { team_path, ...query }) {
    const { team, path } = await teams.read(team_path);
    teams.requireTrust(path);
    return runtime.discovery.search(
      path,
      query,
      outfitter.modelFor(store.preferences.settings().default_model, team),
    );
  },

  'agent.log': ({ runtime }, { team_path, agent_id }) => runtime.logs.of(realPath(team_path), agent_id),
};

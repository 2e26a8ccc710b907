import { isLoopback } from '../../../domain/addresses';
import { fail, toProblem } from '../../../domain/problem';
import { namedServer, providerInfo } from '../../../domain/providers';
import { hasOwnModel, skillsOf } from '../../../domain/team/agents';
import { mergeModel } from '../../../domain/team/model-layers';
import { serversOf } from '../../../models/pool';
import { providerFor } from '../../../models/provider';
import type { ModelCheck } from '../../../protocol/api';
import type { Problem } from '../../../protocol/problem';
import type { ResolvedModel } from '../../../protocol/team/model';
import type { Agent, ModelSettings } from '../../../protocol/team/team';
import { type Feature, type Handlers, type Prefixed, withParts } from '../../feature';
import { Downloads } from './downloads';
import type { Parts } from './parts';
import { modelOn, modelSetupCommands } from './setup';

/** Asks what an agent asks before its first call, so that the check and the run cannot disagree. */
async function probe(model: ResolvedModel): Promise<string> {
  const capabilities = await (await providerFor(model)).describe();
  if (model.tool_mode !== 'native' || capabilities.tools) return capabilities.name;
  return fail('model_no_tools', `The model "${capabilities.name}" has no tool support.`, {
    hint: 'Set its tool mode to auto or constrained.',
  });
}

/** The server of the app's default model is the user's own choice, wherever it is. */
export function refuseFarServers(model: ResolvedModel, named: ModelSettings): void {
  if (!namedServer(named) && !named.pool) return;
  const far = serversOf(model)
    .map((server) => new URL(server))
    .find(({ hostname }) => !isLoopback(hostname));
  if (far) fail('team_untrusted', `The model server ${far.origin} was not called.`);
}

const COMMANDS: Handlers<Prefixed<'models'>, Parts> = {
  ...modelSetupCommands,

  async 'models.list'(parts, server) {
    const model = modelOn(parts, server);
    const base_url =
      providerInfo(model.provider).runsOn === 'engine' ? parts.embedded.models.folder : model.base_url;
    return { base_url, models: await (await providerFor(model)).list() };
  },

  async 'models.load'({ teams, store, agentSetup }, { team_path, agent_id }) {
    const { team, trusted } = await teams.read(team_path);
    const agent = team.agents.find(({ id }) => id === agent_id);
    if (!trusted || !agent || hasOwnModel(agent)) return null;
    const model = agentSetup.modelFor(store.preferences.settings().default_model, team, agent);
    if (providerInfo(model.provider).runsOn !== 'engine') return null;
    const provider = await providerFor(model);
    await provider.load?.(await provider.describe());
    return null;
  },

  async 'models.check'({ teams, store, agentSetup }, { team_path, trust, local_only }) {
    const document = await teams.read(team_path);
    const { path, trusted } = document;
    // Even a check would resolve the team's secrets, and call the servers that it names.
    if (!trusted && !trust && !local_only) teams.requireTrust(path);
    // An inner team that cannot run is reported on its node, and when a run starts.
    const { team, subteams } = await teams
      .unfold(document)
      .catch(() => ({ ...document, subteams: undefined }));
    const probes = new Map<string, Promise<string>>();
    const check = async (agent?: Agent): Promise<string> => {
      const model = agentSetup.modelFor(store.preferences.settings().default_model, team, agent);
      if (local_only) refuseFarServers(model, mergeModel({}, team.model, agent?.model));
      const key = JSON.stringify(model);
      const probed = probes.get(key) ?? probe(model);
      probes.set(key, probed);
      return probed;
    };
    const problems = new Map<string, ModelCheck['problems'][number]>();
    const report = (cause: Problem, agentIds: string[]): void => {
      const known = problems.get(cause.message)?.agent_ids ?? [];
      problems.set(cause.message, { ...cause, agent_ids: [...known, ...agentIds] });
    };
    const modelUsers = team.agents.filter(
      (agent) => !agent.coordinator && !agent.team && !hasOwnModel(agent),
    );
    const [model] = await Promise.all([
      check().catch((error: unknown) =>
        team.agents.length === 0 ? report(toProblem(error), []) : undefined,
      ),
      ...modelUsers.map((agent) =>
        check(agent).catch((error: unknown) => report(toProblem(error), [agent.id])),
      ),
    ]);
    for (const agent of team.agents) {
      const { unavailable } = agentSetup.skillsFor({ team, team_path: path, workspace: '', subteams }, agent);
      for (const name of skillsOf(agent))
        if (Object.hasOwn(unavailable, name)) report(unavailable[name] as Problem, [agent.id]);
    }
    return { model: model ?? null, problems: [...problems.values()] };
  },
};

/** Listing, checking, downloading and choosing models. */
export function models(parts: Omit<Parts, 'downloads'>): Feature<Prefixed<'models'>> {
  const downloads = new Downloads(() => parts.notices.post({ type: 'downloads' }));
  return { commands: withParts({ ...parts, downloads }, COMMANDS), close: () => downloads.close() };
}

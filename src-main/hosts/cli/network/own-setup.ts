import { dirname, join, resolve } from 'node:path';
import type { OwnSetup } from '../../../agent/remote-link';
import { AgentSkills } from '../../../agent/skills';
import { describeProblem } from '../../../domain/problem';
import { skillsOf } from '../../../domain/team/agents';
import { AgentSetup } from '../../../engine/agents/agent-setup';
import { Secrets } from '../../../engine/agents/secrets';
import { Maintenance } from '../../../engine/maintenance';
import { realPath } from '../../../engine/teams/teams';
import { Gateway } from '../../../models/embedded/gateway';
import { serversOf } from '../../../models/pool';
import type { LogLine } from '../../../protocol/frames/registry';
import { OwnTraits, type Profile } from '../../../protocol/frames/wire';
import { MAX } from '../../../protocol/limits';
import { createSkillRunner } from '../../../skills/create-runner';
import type { Standalone } from '../../../team-files/standalone';
import { refuseMistyped } from '../../../workspace/missing';
import { dataFolder } from '../../home';
import { say } from './log';

interface PreparedAgent {
  setup: OwnSetup;
  profile: Profile;
  skills: AgentSkills;
  close(): Promise<void>;
}

export interface PrepareOptions {
  buildFolder: string;
  /** It joins with the user's own key. */
  own: boolean;
  workspace?: string;
  log(level: LogLine['level'], text: string): void;
}

/** Resolves an agent's model, skills and secrets on its own machine, as an engine would for one of its team. */
export async function prepareAgent(
  { path, agent: described, team }: Pick<Standalone, 'path' | 'agent' | 'team'>,
  { buildFolder, own, workspace, log }: PrepareOptions,
): Promise<PreparedAgent> {
  if (workspace !== undefined) refuseMistyped(resolve(workspace), dataFolder());
  const maintenance = new Maintenance(dataFolder(), buildFolder);
  const store = await maintenance.openStore();
  const home = realPath(dataFolder());
  const embedded = await Gateway.open(home, join(buildFolder, 'model-worker.js'));
  const skills = new AgentSkills({ buildFolder, log });
  const lister = createSkillRunner({ buildFolder, log });
  const close = async (): Promise<void> => void (await Promise.all([skills.close(), embedded.close()]));
  try {
    const agentSetup = new AgentSetup(home, store, new Secrets(), embedded.endpoint, []);
    // First, so that its key is among the secrets that are kept from leaving.
    const model = agentSetup.modelFor(store.preferences.settings().default_model, team, described);
    const place = {
      team,
      team_path: path,
      workspace: resolve(workspace ?? join(dirname(path), 'workspace')),
    };
    const access = agentSetup.skillsFor(place, described);

    const folder = { ...access.setup, folders: access.setup.folders.slice(0, 1), mcp_servers: {} };
    const found = await lister.list(folder);
    const inFolder = found.skills.filter(({ source }) => source !== 'builtin').map(({ name }) => name);
    const agent = { ...described, skills: [...new Set([...skillsOf(described), ...inFolder])] };
    const catalog = await skills.list(agent, access);
    for (const cause of new Set(
      [...found.faults, ...catalog.faults].map(({ problem }) => describeProblem(problem)),
    ))
      say(`Warning: ${cause}`);

    const short = (text: string): string => text.slice(0, MAX.descriptionChars);
    const profile: Profile = {
      agent_id: agent.id,
      name: agent.name?.slice(0, 200),
      description: agent.description && short(agent.description),
      skills: catalog.skills.map(({ name, description }) => ({ name, description: short(description) })),
      model: { servers: serversOf(model), concurrency: model.concurrency },
      traits: own ? OwnTraits.parse(agent) : undefined,
    };
    const setup = { agent, model, skills: access, sharesWorkspace: own && workspace === undefined };
    return { setup, profile, skills, close };
  } catch (error) {
    await close();
    throw error;
  } finally {
    await Promise.all([lister.close(), maintenance.close()]);
    store.close();
  }
}

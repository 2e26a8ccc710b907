import { resolve } from 'node:path';
import { resolveAgent } from '../../../domain/names';
import { message, textIn } from '../../../domain/parts';
import { ProblemError, fail, valueOf } from '../../../domain/problem';
import { checkArguments } from '../../../models/arguments/check';
import { repairArguments } from '../../../models/arguments/repair';
import { providerFor } from '../../../models/provider';
import { withRetries } from '../../../models/retry';
import { watchedCall } from '../../../models/watched-call';
import type { ResolvedModel } from '../../../protocol/team/model';
import type { SkillFault } from '../../../protocol/team/skill';
import type { Teamwork } from '../../../skills/api';
import { placeOf } from '../../agents/team-place';
import type { Core } from '../../core';
import { type Feature, type Handlers, type Prefixed, withParts } from '../../feature';
import { realPath } from '../../teams/teams';
import { moveToTrash } from '../../teams/trash';
import { allowedAs, resolveAllowList } from './allow-list';
import { SkillFolders } from './folders';
import { createSkill, extentOf, readSkill, requireSkillFile, saveSkill } from './skill-files';
import { withoutTeam } from './without-team';

interface Parts extends Pick<
  Core,
  'home' | 'buildFolder' | 'store' | 'teams' | 'secrets' | 'agentSetup' | 'agents' | 'notices'
> {
  skillFolders: SkillFolders;
}

/** A skill that is tried alone has its model, but no team. */
function alone(model: () => ResolvedModel, signal: AbortSignal): Teamwork {
  return {
    ...withoutTeam,
    async model(prompt) {
      const provider = await providerFor(model());
      const capabilities = await withRetries(() => provider.describe(signal), signal);
      const request = {
        capabilities,
        messages: [message('user', prompt)],
        signal,
        onText: () => undefined,
      };
      const reply = await withRetries(() => watchedCall(provider, model(), request), signal);
      return textIn(reply.parts);
    },
  };
}

async function skillFile(
  { agentSetup }: Parts,
  given: { team_path: string; path: string },
): Promise<{ path: string; folders: string[] }> {
  const file = { path: resolve(given.path), folders: agentSetup.foldersOf(realPath(given.team_path)) };
  await requireSkillFile(file.path, file.folders);
  return file;
}

const COMMANDS: Handlers<Prefixed<'skill'>, Parts> = {
  async 'skill.list'(
    { teams, agentSetup, skillFolders, secrets },
    { team_path, wanted, without_servers, trust },
  ) {
    const document = await teams.read(team_path);
    const trusted = document.trusted || trust;
    // Listing runs a skill's code and starts MCP servers, so an untrusted team is listed as if it had none.
    const team = trusted && !without_servers ? document.team : { ...document.team, mcp_servers: {} };
    const { setup, unavailable } = agentSetup.skillsFor({ ...placeOf(document), team });
    const folders = trusted ? setup.folders : [agentSetup.libraryFolder];
    const lacking = Object.entries(unavailable).map(([name, problem]): SkillFault => ({
      name,
      source: 'mcp',
      problem,
    }));
    const [{ skills, faults }, sandbox] = await Promise.all([
      skillFolders.list(
        { ...setup, folders },
        wanted?.filter((name) => !Object.hasOwn(unavailable, name)),
      ),
      import('../../../skills/sandbox/shell').then(({ probeSandbox }) => probeSandbox()),
    ]);
    return secrets.hide({
      skills,
      faults: [...lacking, ...faults],
      folder: agentSetup.libraryFolder,
      sandbox,
    });
  },

  async 'skill.create'({ agentSetup, skillFolders }, { kind, name }) {
    const source = await createSkill(agentSetup.libraryFolder, kind, name);
    skillFolders.touch();
    return source;
  },

  'skill.read': async (parts, input) => readSkill((await skillFile(parts, input)).path),

  async 'skill.save'(parts, input) {
    const source = await saveSkill((await skillFile(parts, input)).path, input.text, input.revision);
    parts.skillFolders.touch();
    return source;
  },

  async 'skill.remove'(parts, input) {
    const { path, folders } = await skillFile(parts, input);
    await moveToTrash(parts.home, extentOf(path, folders));
    parts.skillFolders.touch();
    return null;
  },

  async 'skill.try'(parts, { team_path, name, agent_id, arguments: given }) {
    const { teams, agentSetup, skillFolders, secrets, store } = parts;
    const place = placeOf(await teams.readTrusted(team_path));
    await parts.teams.prepareWorkspace(place.workspace);
    const agent = agent_id === undefined ? undefined : valueOf(resolveAgent(agent_id, place.team.agents));
    const { setup, unavailable } = agentSetup.skillsFor(place, agent);
    const model = (): ResolvedModel =>
      agentSetup.modelFor(store.preferences.settings().default_model, place.team, agent);

    const trial = await skillFolders.attempt(async (runner, signal) => {
      const { skills, faults } = await runner.list(setup, [name]);
      skillFolders.keepLogOf((skills[0] ?? faults[0])?.path);
      const fault = new Map(Object.entries(unavailable)).get(name) ?? faults[0]?.problem;
      if (fault) throw new ProblemError(fault);
      const skill = skills.find((one) => one.name === name) ?? (skills.length === 1 ? skills[0] : undefined);
      if (!skill)
        fail(
          'skill_missing',
          `"${name}" is no single skill. Choose from: ${skills.map((one) => one.name).join(', ')}.`,
        );
      const checked = checkArguments(skill.name, repairArguments(given, skill.parameters), skill.parameters);
      const call = { name: skill.name, arguments: checked, agentId: agent?.id ?? 'trial', setup, signal };
      // The user gave the arguments, which approves the files that they name. The call itself will say what is wrong.
      const approved = await runner.preview(call).catch(() => undefined);
      const warn = async (text: string): Promise<void> => skillFolders.log('warn', text);
      return runner.execute({ ...call, approved, warn }, alone(model, signal));
    });
    return secrets.hide(trial);
  },

  'skill.stop'({ skillFolders }) {
    skillFolders.stop();
    return null;
  },
};

/** Listing, editing and trying skills, apart from any run. */
export function skills(parts: Omit<Parts, 'skillFolders'>) {
  const { buildFolder, agentSetup, agents, notices } = parts;
  const skillFolders = new SkillFolders(buildFolder, () => {
    for (const instance of agents.instances()) instance.configure();
    notices.post({ type: 'skills' });
  });
  const feature: Feature<Prefixed<'skill'>> = {
    commands: withParts({ ...parts, skillFolders }, COMMANDS),
    resolveAllowList: (place, names) => resolveAllowList(agentSetup, skillFolders, place, names),
    allowedAs,
    teamActivated: (path) => skillFolders.watch(agentSetup.foldersOf(path)),
    close: () => skillFolders.close(),
  };
  return { ...feature, skillFolders };
}

import { resolve } from 'node:path';
import { resolveAgent } from '../../../domain/names';
import { message, textIn } from '../../../domain/parts';
import { ProblemError, fail } from '../../../domain/problem';
import { checkArguments } from '../../../models/arguments/check';
import { repairArguments } from '../../../models/arguments/repair';
import { providerFor } from '../../../models/provider';
import { withRetries } from '../../../models/retry';
import { chatUnlessSilent } from '../../../models/silence';
import type { ResolvedModel } from '../../../protocol/team/model';
import type { SkillFault } from '../../../protocol/team/skill';
import type { Teamwork } from '../../../skills/api';
import type { Context, Handlers, Prefixed } from '../../feature';
import { prepareWorkspace } from '../../runs/commands';
import { placeOf } from '../../teams/commands';
import { realPath } from '../../teams/teams';
import { moveToTrash } from '../../teams/trash';
import { createSkill, extentOf, readSkill, requireSkillFile, saveSkill } from './skill-files';

/** A skill that is tried alone has its model, but no team. */
function alone(model: () => ResolvedModel, signal: AbortSignal): Teamwork {
  const noTeam = async (): Promise<never> =>
    fail('not_permitted', 'A skill that is tried alone has no teammates.', {
      hint: 'Give it to an agent, and ask in the chat.',
    });
  return {
    discover: noTeam,
    send: noTeam,
    sendAndWait: noTeam,
    check: noTeam,
    handoff: noTeam,
    broadcast: noTeam,
    helpers: noTeam,
    vote: noTeam,
    readNotes: noTeam,
    writeNote: noTeam,
    askUser: noTeam,
    async model(prompt) {
      const provider = await providerFor(model());
      const capabilities = await withRetries(() => provider.describe(signal), signal);
      const request = {
        capabilities,
        messages: [message('user', prompt)],
        signal,
        onText: () => undefined,
      };
      const reply = await withRetries(() => chatUnlessSilent(provider, model(), request), signal);
      return textIn(reply.parts);
    },
  };
}

async function skillFile(
  { outfitter }: Context,
  given: { team_path: string; path: string },
): Promise<{ path: string; folders: string[] }> {
  const file = { path: resolve(given.path), folders: outfitter.foldersOf(realPath(given.team_path)) };
  await requireSkillFile(file.path, file.folders);
  return file;
}

export const skillCommands: Handlers<Prefixed<'skill'>> = {
  async 'skill.list'({ teams, outfitter, workshop, secrets }, { team_path, wanted, without_servers, trust }) {
    const document = await teams.read(team_path);
    const trusted = document.trusted || trust;
    // Listing runs a skill's code and starts MCP servers, so an untrusted team is listed as if it had none.
    const team = trusted && !without_servers ? document.team : { ...document.team, mcp_servers: {} };
    const { setup, unavailable } = outfitter.skillsFor({ ...placeOf(document), team });
    const folders = trusted ? setup.folders : [outfitter.libraryFolder];
    const lacking = Object.entries(unavailable).map(([name, problem]): SkillFault => ({
      name,
      source: 'mcp',
      problem,
    }));
    const [{ skills, faults }, sandbox] = await Promise.all([
      workshop.list(
        { ...setup, folders },
        wanted?.filter((name) => !Object.hasOwn(unavailable, name)),
      ),
      import('../../../skills/sandbox/shell').then(({ probeSandbox }) => probeSandbox()),
    ]);
    return secrets.hide({
      skills,
      faults: [...lacking, ...faults],
      folder: outfitter.libraryFolder,
      sandbox,
    });
  },

  async 'skill.create'({ outfitter, workshop }, { kind, name }) {
    const source = await createSkill(outfitter.libraryFolder, kind, name);
    workshop.touch();
    return source;
  },

  'skill.read': async (context, input) => readSkill((await skillFile(context, input)).path),

  async 'skill.save'(context, input) {
    const source = await saveSkill((await skillFile(context, input)).path, input.text, input.revision);
    context.workshop.touch();
    return source;
  },

  async 'skill.remove'(context, input) {
    const { path, folders } = await skillFile(context, input);
    await moveToTrash(context.home, extentOf(path, folders));
    context.workshop.touch();
    return null;
  },

  async 'skill.try'(context, { team_path, name, agent_id, arguments: given }) {
    const { teams, outfitter, workshop, secrets, store } = context;
    const place = placeOf(await teams.read(team_path));
    teams.requireTrust(place.team_path);
    await prepareWorkspace(context, place.workspace);
    const found = agent_id === undefined ? undefined : resolveAgent(agent_id, place.team.agents);
    if (found && !found.ok) throw new ProblemError(found.problem);
    const agent = found?.value;
    const { setup, unavailable } = outfitter.skillsFor(place, agent);
    const model = (): ResolvedModel =>
      outfitter.modelFor(store.preferences.settings().default_model, place.team, agent);

    const trial = await workshop.attempt(async (runner, signal) => {
      const { skills, faults } = await runner.list(setup, [name]);
      workshop.keepLogOf((skills[0] ?? faults[0])?.path);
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
      return runner.execute({ ...call, approved }, alone(model, signal));
    });
    return secrets.hide(trial);
  },

  'skill.stop'({ workshop }) {
    workshop.stop();
    return null;
  },
};

import { KNOWN_PROGRAMS, agentFor } from '../../../domain/team/coding-agents';
import { placedProgram } from '../../../team-files/copy';
import type { Core } from '../../core';
import type { Feature, Prefixed } from '../../feature';
import { acpBrief, programFor } from './brief';

const finder = () => import('../../../skills/find-program');

/** Finds the programs of outside coding agents, and briefs them. Their tasks are served in `agent/acp`. */
export function codingAgents({ secrets }: Pick<Core, 'secrets'>): Feature<Prefixed<'coding_agent'>> {
  return {
    brief({ agent: { id, acp } }, state, task, { chat, isPlayed }) {
      const program = acp && (isPlayed ? acp : programFor(secrets, state.start, id, acp));
      return program ? { acp: acpBrief(state, task, chat, program) } : {};
    },

    commands: {
      async 'coding_agent.installed'() {
        const { findProgram } = await finder();
        const found = KNOWN_PROGRAMS.map(async (known) => {
          for (const command of known.commands)
            if (await findProgram({ command })) return [agentFor(known, command)];
          return [];
        });
        return (await Promise.all(found)).flat();
      },
      async 'coding_agent.find'({ team_path, command, path }) {
        const { findProgram, programMissing } = await finder();
        const program = placedProgram({ command, env: path ? { PATH: path } : {} }, team_path);
        const file = await findProgram(program);
        return file ? { file } : { problem: programMissing(program) };
      },
    },
  };
}

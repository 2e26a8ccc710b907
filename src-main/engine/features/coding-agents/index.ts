import { KNOWN_PROGRAMS, agentFor } from '../../../domain/team/coding-agents';
import { placedProgram } from '../../../team-files/copy';
import type { Feature, Prefixed } from '../../feature';

const finder = () => import('../../../skills/find-program');

/** Finds the programs of outside coding agents. Their tasks are served in `agent/acp`. */
export function codingAgents(): Feature<Prefixed<'coding_agent'>> {
  return {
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

// What an outside coding agent's task is given beyond any other: its program, and the session to go on with.
import { keepsSession, sessionsOf } from '../../../domain/features/acp-sessions';
import { modeOf } from '../../../domain/features/modes';
import { describeUndone } from '../../../domain/files/versions';
import type { RunState } from '../../../domain/run/run-state';
import { type Task, isWithAgent } from '../../../domain/run/task';
import { subteamOf } from '../../../domain/team/subteams';
import type { AcpBrief } from '../../../protocol/frames/agent';
import type { AcpProgram } from '../../../protocol/team/acp';
import { placedProgram } from '../../../team-files/copy';
import { type ChatHistory, answersUser } from '../../agents/chat-history';
import type { Secrets } from '../../agents/secrets';
import type { TeamPlace } from '../../agents/team-place';

/** With its secrets. */
export function programFor(
  secrets: Secrets,
  place: TeamPlace,
  agentId: string,
  program: AcpProgram,
): AcpProgram {
  return placedProgram(secrets.resolve(program), (subteamOf(place, agentId) ?? place).team_path);
}

export function acpBrief(state: RunState, task: Task, chat: ChatHistory, program: AcpProgram): AcpBrief {
  const brief = {
    program,
    mode: modeOf(state),
    missed: [],
    undone: (state.start.undone ?? []).map(describeUndone),
    has_cost_limit: state.start.team.limits?.max_cost !== undefined,
  };
  // A session takes one prompt at a time.
  const isTaken = [...state.openTasks].some(
    (other) =>
      other.agentId === task.agentId && other.seq < task.seq && isWithAgent(other) && keepsSession(other),
  );
  if (isTaken || !keepsSession(task)) return brief;
  const turns = [...chat.work().map((work) => work?.sessions), sessionsOf(state)].map(
    (sessions) => sessions?.find(({ agent_id }) => agent_id === task.agentId)?.session,
  );
  const at = turns.findLastIndex(Boolean);
  return {
    ...brief,
    session: turns[at],
    missed: at >= 0 && answersUser(task) ? chat.bare().slice(at + 1) : [],
  };
}

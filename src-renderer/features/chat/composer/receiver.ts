import type { Agent } from '@protocol/team/team';
import { runningIn, useChat, useDraft } from '../../../entities/chat/store';
import { useRun } from '../../../entities/run/store';
import { useTeam } from '../../../entities/team/store';

/** Whom the next message goes to: the agent that was chosen, or that the chat last spoke to in the lead's place. */
export function useReceiver(): Agent | undefined {
  const { agents, lead } = useTeam(({ team }) => team);
  const { to } = useDraft();
  const running = useChat(runningIn);
  const { start } = useRun(useChat(({ runs }) => runs.at(-1)?.run_id)).state ?? {};
  const last = start && start.to !== start.team.lead && !start.visit ? start.to : undefined;
  return [to, running?.to, last, lead].map((wanted) => agents.find(({ id }) => id === wanted)).find(Boolean);
}

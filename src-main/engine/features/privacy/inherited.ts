import { heldText } from '../../../domain/features/private-text';
import { ProblemError } from '../../../domain/problem';
import { SECRET_IN_INSTRUCTIONS } from '../../../domain/team/inputs';
import type { BodyOf } from '../../../protocol/events/events';
import { LOCAL_ONLY, MEMORY, PRIVATE, type PrivateText } from '../../../protocol/events/private-text';
import type { Core } from '../../core';
import { foldTurn, privateTextOfChat } from './earlier-turns';
import { keptHere } from './local-only';

type Parts = Pick<Core, 'store' | 'runs'>;

/** Another host may own it. */
function textOfCaller({ store, runs }: Parts, runId: string): PrivateText[] {
  const state = runs.owned(runId)?.state ?? foldTurn(store.journal, runs.summary(runId));
  return state ? heldText(state) : [{ kind: PRIVATE, from: 'the team that asked' }];
}

/** What a new run holds from its start: that of its chat, of another team's run that asks it, its own secrets and files. */
export function inheritedText(parts: Parts, start: BodyOf<'run_started'>, at: number): PrivateText[] {
  const { chat_id, team, mcp_client, visit, agents_md = [], memory, private_text = [] } = start;
  const earlier = privateTextOfChat(parts.store.journal, chat_id, at);
  const kept = earlier.find(({ kind }) => kind === LOCAL_ONLY);
  if (kept && mcp_client) throw new ProblemError(keptHere(kept, mcp_client));
  const hasSecret = team.agents.some(({ instructions }) => instructions?.match(SECRET_IN_INSTRUCTIONS));
  return [
    ...private_text,
    ...earlier,
    ...(visit?.from_run ? textOfCaller(parts, visit.from_run) : []),
    ...agents_md.map(({ path }) => ({ kind: PRIVATE, from: path.slice(-500) })),
    ...(memory?.notes.length ? [{ kind: MEMORY, from: "the team's memory" }] : []),
    ...(hasSecret ? [{ kind: PRIVATE, from: "a secret in an agent's instructions" }] : []),
  ];
}

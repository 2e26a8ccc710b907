// "Allow always": what an answer adds, and whether a later call is covered.
import { hostScope, withPrefix } from '../../domain/run/approvals';
import { chosenFolderOf } from '../../domain/run/chosen-folder';
import type { RunState } from '../../domain/run/run-state';
import type { GrantKey, Preferences } from '../../journal/preferences';
import type { Preview } from '../../protocol/events/approval';
import { ANY } from '../../protocol/events/private-text';

/** A helper acts under the approvals of the team's agent that started it. */
function principalOf(state: RunState, agentId: string): string {
  const parent = state.helpers.get(agentId)?.parent;
  return parent === undefined ? agentId : principalOf(state, parent);
}

/** The grants that together cover a call. One for a host holds for the whole team. */
export function grantsFor(
  state: RunState,
  agentId: string,
  skill: string,
  { scope, format, sends_to }: Preview,
): GrantKey[] {
  const { team_path } = state.start;
  // The same command runs other code in another folder.
  const folder = format === 'command' ? chosenFolderOf(state.start) : undefined;
  const own = {
    team_path,
    agent_id: principalOf(state, agentId),
    skill,
    scope: folder ? `${scope}, in ${folder}` : scope,
  };
  if (sends_to === undefined) return [own];
  const host = { team_path, agent_id: ANY, skill: ANY, scope: hostScope(sends_to) };
  return scope === host.scope ? [host] : [own, host];
}

/** A command's grant is revoked here, once an agent has changed what the command may run. */
export function isGranted(
  preferences: Preferences,
  state: RunState,
  agentId: string,
  skill: string,
  preview: Preview,
): boolean {
  if (preview.standing === 'none') return false;
  const stands = (key: GrantKey): boolean => {
    const grant = preferences.findGrant(key);
    const hasEnded = grant?.skill === skill && grant.created_at <= (preview.changed_at ?? -1);
    if (hasEnded) preferences.revokeGrant(grant.grant_id);
    return grant !== undefined && !hasEnded;
  };
  const scopes = [preview, ...(preview.prefixes ?? []).map((prefix) => withPrefix(preview, prefix))];
  return scopes.some((scope) => grantsFor(state, agentId, skill, scope).every(stands));
}

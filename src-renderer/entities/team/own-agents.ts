// The user's library of agents. It is kept with the settings, so every team and every window has it.
import { withReferences } from '@domain/secrets/scan';
import { nameOf } from '@domain/team/agents';
import type { Agent } from '@protocol/team/team';
import { api } from '../../bridge/api';
import { orToast, toast } from '../../ui/overlays/toasts';
import { loadSettings, useSettings } from '../settings/store';
import { patched } from './edits';
import { inputsOf, withFullTeamPath, withoutServers } from './fragments';
import { teamPath, useTeam } from './store';

const NONE: Agent[] = [];

export const useOwnAgents = (): Agent[] => useSettings(({ own_agents }) => own_agents ?? NONE);

/** Names one among the palette's agents. The library has one agent of each name. */
export const ownKey = (agent: Agent): string => `own:${nameOf(agent)}`;

/** Replaces the agents that have these keys with `agents`, and gives those that went. */
async function replace(keys: string[], agents: Agent[]): Promise<Agent[]> {
  // Another window may have changed the library since it was read here.
  const { own_agents: before = [] } = await loadSettings();
  const own_agents = [...before.filter((one) => !keys.includes(ownKey(one))), ...agents].toSorted((a, b) =>
    nameOf(a).localeCompare(nameOf(b)),
  );
  await api.call('settings.set', { own_agents });
  useSettings.setState({ own_agents });
  return before.filter((one) => keys.includes(ownKey(one)));
}

const undoing = (keys: string[], gone: Agent[]): { label: string; run: () => void } => ({
  label: 'Undo',
  run: () => void orToast(replace(keys, gone)),
});

export async function saveOwnAgents(ids: string[]): Promise<void> {
  const { team, file } = useTeam.getState();
  const chosen = team.agents
    .filter(({ id }) => ids.includes(id))
    .map((agent) => patched(withFullTeamPath(agent, teamPath()), { inputs: inputsOf(team, [agent]) }))
    .map((agent) =>
      patched(withReferences(file?.trusted ? agent : withoutServers(agent)), { position: undefined }),
    );
  const byKey = new Map(chosen.map((agent) => [ownKey(agent), agent]));
  const keys = [...byKey.keys()];
  const gone = await replace(keys, [...byKey.values()]);
  const what = keys.length === 1 && chosen[0] ? nameOf(chosen[0]) : `${keys.length} agents`;
  toast({
    text:
      gone.length > 0
        ? `Saved ${what} to your agents, in place of ${gone.map(nameOf).join(', ')}.`
        : `Saved ${what} to your agents, in the palette.`,
    action: gone.length > 0 ? undoing(keys, gone) : undefined,
  });
}

export async function removeOwnAgent(agent: Agent): Promise<void> {
  const keys = [ownKey(agent)];
  toast({
    text: `Removed ${nameOf(agent)} from your agents.`,
    action: undoing(keys, await replace(keys, [])),
  });
}

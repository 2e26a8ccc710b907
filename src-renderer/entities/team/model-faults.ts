// What stands between the open team and its models, for the chat and the canvas alike.
import { create } from 'zustand';
import { isLocalProvider } from '@domain/providers';
import { mergeModel } from '@domain/team/model-layers';
import { innerId } from '@domain/team/subteams';
import type { ModelCheck } from '@protocol/api';
import { DEFAULT_PROVIDER } from '@protocol/team/model';
import type { ModelSettings, Team } from '@protocol/team/team';
import type { LocalProvider } from '@protocol/views/model-setup';
import { useSettings } from '../settings/store';

export type ModelFault = ModelCheck['problems'][number];

interface FaultStore {
  /** What the chat's check last found, for the canvas to show on the agents concerned. */
  faults: ModelFault[];
  /** How often a message was kept back for want of a first model, since that was last offered afresh. */
  keptBack: number;
  /** The model that the team gets where it names none. */
  found?: string;
}

export const useModelFaults = create<FaultStore>(() => ({ faults: [], keptBack: 0 }));

/** A node that stands for a team has the faults of the agents in it. */
export const concerns = ({ agent_ids }: ModelFault, agentId: string): boolean =>
  agent_ids.some((id) => id === agentId || id.startsWith(innerId(agentId, '')));

export function modelOf(agentId: string | undefined, defaults: ModelSettings, team?: Team): ModelSettings {
  return mergeModel(defaults, team?.model, team?.agents.find(({ id }) => id === agentId)?.model);
}

export const namesModel = ({ provider, name, base_url }: ModelSettings): boolean =>
  Boolean(name || base_url || (provider && !isLocalProvider(provider)));

/** Where nothing has been chosen, there is no fault to fix yet: only a first model to get, for this provider. */
export function firstProvider({ code }: ModelFault, model: ModelSettings): LocalProvider | undefined {
  const { provider } = model;
  if (namesModel(model) || (provider && !isLocalProvider(provider))) return undefined;
  if (code === 'model_missing') return provider ?? DEFAULT_PROVIDER;
  return code === 'model_server_down' && !provider && !useSettings.getState().found_ollama
    ? 'embedded'
    : undefined;
}

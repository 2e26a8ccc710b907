// A model that reads runs: as a judge, or as the teacher of a search.
import { privateTextOf } from '../../../domain/features/private-text';
import { refuseIf } from '../../../domain/problem';
import type { RunState } from '../../../domain/run/run-state';
import { costOf } from '../../../domain/run/usage';
import { LOCAL_ONLY } from '../../../protocol/events/private-text';
import type { ModelSettings, Team } from '../../../protocol/team/team';
import { type Caller, callerOf } from '../describe/model-calls';
import { keptHere } from '../privacy/local-only';
import { placeOfModel } from '../privacy/model-place';
import type { Parts } from './parts';

export interface Reader extends Caller {
  /** Fails if the run holds text that may not reach this model, or `further`, where its reply will go. */
  requireReadable(state: RunState, further?: string): void;
}

export type OnCall = (cost: number | undefined) => void;

/** The team's own model, unless `model` names another. */
export async function readerOf(
  { store, agentSetup, modelSlots, secrets }: Parts,
  team: Team,
  signal: AbortSignal,
  onCall?: OnCall,
  model?: ModelSettings,
): Promise<Reader> {
  const { default_model } = store.preferences.settings();
  const agent = { id: 'reader', model };
  const resolved = agentSetup.modelFor(default_model, team, agent);
  const caller = await callerOf(modelSlots, resolved, signal, (reply) => onCall?.(costOf(reply, resolved)));
  const place =
    placeOfModel(secrets, default_model, team, agent) ?? (caller.capabilities.hosted && 'a hosted service');
  return {
    ...caller,
    requireReadable(state, further) {
      const kept = privateTextOf(state).get(LOCAL_ONLY);
      const outside = place || further;
      if (kept && outside) refuseIf({ ...keptHere(kept, outside), hint: 'Use only models on this machine.' });
    },
  };
}

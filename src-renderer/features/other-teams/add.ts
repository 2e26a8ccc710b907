import { nameKey } from '@domain/names';
import { fail } from '@domain/problem';
import { isSecretReference, secretReference } from '@domain/secrets/names';
import type { A2aAddress } from '@protocol/frames/outside';
import { MAX } from '@protocol/limits';
import type { Agent } from '@protocol/team/team';
import { api } from '../../bridge/api';
import { addAgent, freeName, idOfName } from '../../entities/team/edits';
import type { Point } from '../../entities/team/layout';
import { editTeam, useTeam } from '../../entities/team/store';
import { select } from '../../entities/window/selection';

export function idFor(name: string): string {
  const id = idOfName(name);
  return id === '' || id === 'user' ? 'outsider' : id;
}

export function addStandIn(agent: Agent, position?: Point): void {
  if (useTeam.getState().team.agents.length >= MAX.agents)
    fail('too_large', `A team may have at most ${MAX.agents} agents.`);
  editTeam((team) => addAgent(team, agent, position));
  const added = useTeam.getState().team.agents.at(-1);
  if (added) select({ type: 'agent', id: added.id });
}

/** A key that was pasted goes to the keyring, under a name that no other secret has. */
export async function referenceTo(typed: string): Promise<string> {
  if (isSecretReference(typed)) return typed;
  const { names, problem } = await api.call('secret.list', {});
  if (problem)
    fail('no_keyring', problem.message, {
      hint: 'Put the key in an environment variable, and write ${env:NAME}.',
    });
  const name = freeName('A2A_KEY', (one) => names.includes(one), '_');
  await api.call('secret.set', { name, value: typed });
  return secretReference(name);
}

export function addPartner(name: string, address: A2aAddress): void {
  editTeam((team) => {
    const taken = Object.keys(team.partners ?? {}).map(nameKey);
    const free = freeName(name, (one) => taken.includes(nameKey(one)));
    return { ...team, partners: { ...team.partners, [free]: address } };
  });
}

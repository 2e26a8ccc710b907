// Agents outside the team: the dialog that adds one, and the keys that reach them.
import { create } from 'zustand';
import { fail } from '@domain/problem';
import { secretReference } from '@domain/secrets/names';
import { MAX } from '@protocol/limits';
import { type Agent, isSecretReference } from '@protocol/team/team';
import { api } from '../bridge/api';
import type { Point } from './layout';
import { select, useSelection } from './selection';
import { editTeam, useTeam } from './team';
import { addAgent } from './team-edits';

const ID_CHARS = 24;

export interface Adding {
  what: 'agent' | 'partner';
  /** An address that was dropped or pasted. */
  url?: string;
  position?: Point;
}

export const useAdding = create<{ adding: Adding | null }>(() => ({ adding: null }));

export const showAdding = (adding: Adding | null): void => useAdding.setState({ adding });

/** Opens the team's settings at the section with this title. */
export function showTeamSection(title: string): void {
  useSelection.setState({ sidebarTab: 'team' });
  requestAnimationFrame(() => {
    const section = document.querySelector<HTMLDetailsElement>(`details[data-title="${title}"]`);
    if (section) section.open = true;
    section?.scrollIntoView({ block: 'start' });
  });
}

/** The one web address in what was dropped or pasted, if that is all it holds. */
export function urlIn(text: string): string | undefined {
  const [line = '', other] = text.split(/\r?\n/).filter((one) => one.trim() && !one.startsWith('#'));
  return other === undefined && /^https?:\/\/\S+$/i.test(line.trim()) ? line.trim() : undefined;
}

export function idFor(name: string): string {
  const words = name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const id = Array.from(words.join('_')).slice(0, ID_CHARS).join('');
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
  let name = 'A2A_KEY';
  for (let count = 2; names.includes(name); count++) name = `A2A_KEY_${count}`;
  await api.call('secret.set', { name, value: typed });
  return secretReference(name);
}

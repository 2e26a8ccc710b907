// The palette's agents.
import { create } from 'zustand';
import { nameOf } from '@domain/team/agents';
import { coder, manager, researcher, reviewer, writer } from '@domain/team/roles';
import { RESEARCH } from '@domain/team/templates';
import type { Agent } from '@protocol/team/team';

export const BLANK_AGENT: Agent = { id: 'agent', name: 'Agent' };

export const PRESETS = [manager, researcher, coder, writer, reviewer, BLANK_AGENT];

export const OTHER_CODING_AGENT: Agent = {
  id: 'coding_agent',
  name: 'Coding agent',
  description: 'Any program that speaks the Agent Client Protocol.',
  acp: { command: 'my-agent' },
};

/** The outside coding agents on this machine, once they have been looked for. */
export const useInstalled = create<{ agents?: Agent[] }>(() => ({}));

export function findPreset(id: string): Agent | undefined {
  return [...PRESETS, ...(useInstalled.getState().agents ?? []), OTHER_CODING_AGENT].find(
    (one) => one.id === id,
  );
}

export const presetName = (preset: Agent): string =>
  preset === BLANK_AGENT ? 'Blank agent' : nameOf(preset);

const { name, sample: request, lead, agents, edges } = RESEARCH;

export const STARTER = { name, request, lead, agents, edges };

// The palette's agents.
import { nameOf } from '@domain/team/agents';
import { coder, manager, researcher, reviewer, writer } from '@domain/team/roles';
import { RESEARCH } from '@domain/team/templates';
import type { Agent } from '@protocol/team/team';

export const BLANK_AGENT: Agent = { id: 'agent', name: 'Agent' };

export const PRESETS = [manager, researcher, coder, writer, reviewer, BLANK_AGENT];

export const presetName = (preset: Agent): string =>
  preset === BLANK_AGENT ? 'Blank agent' : nameOf(preset);

const { name, sample: request, lead, agents, edges } = RESEARCH;

export const STARTER = { name, request, lead, agents, edges };

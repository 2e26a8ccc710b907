// The palette's agents.
import { coder, manager, researcher, reviewer, writer } from '@protocol/roles';
import { type Agent, nameOf } from '@protocol/team';
import { RESEARCH } from '@protocol/templates';

export const BLANK_AGENT: Agent = { id: 'agent', name: 'Agent' };

export const PRESETS = [manager, researcher, coder, writer, reviewer, BLANK_AGENT];

export const presetName = (preset: Agent): string =>
  preset === BLANK_AGENT ? 'Blank agent' : nameOf(preset);

const { name, sample: request, lead, agents, edges } = RESEARCH;

export const STARTER = { name, request, lead, agents, edges };

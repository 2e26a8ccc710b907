import { fail } from '../../../domain/problem';
import { mergeModel } from '../../../domain/team/model-layers';
import type { Sketch, TeamChange } from '../../../protocol/team/describe';
import type { ResolvedModel } from '../../../protocol/team/model';
import type { ModelSettings } from '../../../protocol/team/team';
import type { Core } from '../../core';
import { type Handlers, type Prefixed, withParts } from '../../feature';
import { callerOf, fill } from './model-calls';
import { OTHER, actionForm, detailForm, sketchForm } from './forms';

type Parts = Pick<Core, 'store' | 'teams' | 'agentSetup' | 'modelSlots' | 'cancellations'>;

function modelOf({ agentSetup, store }: Parts, name?: string, ofTeam?: ModelSettings): ResolvedModel {
  return agentSetup.resolve(mergeModel(store.preferences.settings().default_model, ofTeam, { name }));
}

const COMMANDS: Handlers<Prefixed<'describe'>, Parts> = {
  'describe.team': (parts, { sentence, model, ticket }) =>
    parts.cancellations.run(ticket, async (signal) =>
      fill<Sketch>(await callerOf(parts.modelSlots, modelOf(parts, model), signal), sketchForm(sentence)),
    ),

  'describe.change': (parts, { team_path, sentence, model: name, ticket }) =>
    parts.cancellations.run(ticket, async (signal) => {
      const { team, trusted } = await parts.teams.read(team_path);
      if (team.agents.length === 0) fail('bad_input', 'The team has no agents to change yet.');
      const model = modelOf(parts, name, trusted ? team.model : undefined);
      const caller = await callerOf(parts.modelSlots, model, signal);
      type Choice = { action: TeamChange['action'] | typeof OTHER };
      const { action } = (await fill<Choice>(caller, actionForm(team.agents, sentence))).value;
      if (action === OTHER) {
        fail('bad_input', 'The model found no change to the team in that.', {
          hint: 'Ask for one thing: add, remove, rename, instruct or connect an agent, give it tools, or make it the lead.',
        });
      }
      const details = await fill<object>(caller, detailForm(action, team.agents, sentence));
      return { ...details, value: { action, ...details.value } as TeamChange };
    }),
};

/** Making and changing a team from a sentence. */
export const describing = (parts: Parts) => ({ commands: withParts(parts, COMMANDS) });

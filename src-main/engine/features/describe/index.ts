import { fail } from '../../../domain/problem';
import { mergeModel } from '../../../domain/team/model-layers';
import type { Sketch, TeamChange } from '../../../protocol/team/describe';
import type { ResolvedModel } from '../../../protocol/team/model';
import type { ModelSettings } from '../../../protocol/team/team';
import type { Context, Handlers, Prefixed } from '../../feature';
import { fill } from './fill';
import { OTHER, actionForm, detailForm, sketchForm } from './forms';

function modelOf({ outfitter, store }: Context, name?: string, ofTeam?: ModelSettings): ResolvedModel {
  return outfitter.resolve(mergeModel(store.preferences.settings().default_model, ofTeam, { name }));
}

export const describeCommands: Handlers<Prefixed<'describe'>> = {
  'describe.team': (context, { sentence, model, ticket }) =>
    context.errands.run(ticket, (signal) =>
      fill<Sketch>(context.runtime.slots, modelOf(context, model), sketchForm(sentence), signal),
    ),

  'describe.change': (context, { team_path, sentence, model: name, ticket }) =>
    context.errands.run(ticket, async (signal) => {
      const { team, trusted } = await context.teams.read(team_path);
      if (team.agents.length === 0) fail('bad_input', 'The team has no agents to change yet.');
      const { slots } = context.runtime;
      const model = modelOf(context, name, trusted ? team.model : undefined);
      type Choice = { action: TeamChange['action'] | typeof OTHER };
      const { action } = (await fill<Choice>(slots, model, actionForm(team.agents, sentence), signal)).value;
      if (action === OTHER) {
        fail('bad_input', 'The model found no change to the team in that.', {
          hint: 'Ask for one thing: add, remove, rename, instruct or connect an agent, give it tools, or make it the lead.',
        });
      }
      const details = await fill<object>(slots, model, detailForm(action, team.agents, sentence), signal);
      return { ...details, value: { action, ...details.value } as TeamChange };
    }),
};

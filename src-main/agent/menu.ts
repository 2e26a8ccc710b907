// What a model may choose from in constrained mode. Each teammate is a tool of its own, because a small model picks
// among tools far better than among the values of an argument.
import { ANSWER, actionSchema } from '../models/actions';
import type { Teammate } from '../protocol/bus';
import type { JsonSchema, ToolSpec } from '../protocol/model';
import { roams } from '../protocol/team';
import { ASK, HANDOFF, TASK_ALONE, askSpec } from './team-tools';
import type { Toolbox } from './toolbox';

/** A relay needs only what to look up. Left to itself, a small model gives any teammate as little. */
const FULL_TASK: JsonSchema = {
  ...TASK_ALONE,
  properties: { task: { type: 'string', description: 'what it must do, as a full sentence' } },
};

/** A teammate whose id is also a tool's name is asked through the general tool, as is anyone without an edge. */
function asking(toolbox: Toolbox, teammates: Teammate[], anyone: boolean): ToolSpec[] {
  const clashing = teammates.filter(({ id }) => id === ANSWER.name || toolbox.has(id));
  const direct = teammates
    .filter((mate) => !clashing.includes(mate))
    .map(({ id, name, description, relay }) => ({
      name: id,
      description: description || name,
      parameters: relay ? TASK_ALONE : FULL_TASK,
    }));
  return anyone || clashing.length > 0 ? [...direct, askSpec(anyone ? 'anyone' : clashing)] : direct;
}

function toolsWith(toolbox: Toolbox, askers: ToolSpec[]): ToolSpec[] {
  return toolbox.specs().flatMap((spec) => (spec.name === ASK ? askers : [spec]));
}

/** What the prompt lists. An agent that relays exists to use its skills, so it cannot answer without them. */
export function menuOf(toolbox: Toolbox): ToolSpec[] {
  const { agent, delegates } = toolbox.session.brief;
  const tools = toolsWith(toolbox, asking(toolbox, delegates, roams(agent)));
  return toolbox.relays ? tools : [...tools, ANSWER];
}

/**
 * This round's schema. Teammates who build on each other's work are asked one at a time, because a small model would
 * ask them all at once. One that asked the wrong relay gives up at once, so it must try the others first.
 */
export function schemaOf(toolbox: Toolbox): JsonSchema {
  const unasked = toolbox.unasked();
  const inTurn =
    unasked.length > 0 ||
    toolbox.session.brief.delegates.some(({ share_context, relay }) => share_context && !relay);
  const owed = unasked.length > 0 ? unasked : toolbox.untried();
  const tools =
    owed.length === 0
      ? menuOf(toolbox)
      : toolsWith(toolbox, asking(toolbox, owed, false)).filter(({ name }) => name !== HANDOFF);
  return actionSchema(tools, inTurn ? 1 : undefined);
}

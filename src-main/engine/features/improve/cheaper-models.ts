import { fail } from '../../../domain/problem';
import { mergeModel } from '../../../domain/team/model-layers';
import type { Api } from '../../../protocol/api';
import type { Agent, ModelSettings, Team } from '../../../protocol/team/team';
import type { ModelChoice } from './search';

/** Without `named`, a smaller model of the agent's server counts as cheaper. A service states neither size nor price. */
export async function cheaperModels(
  api: Api,
  defaults: ModelSettings,
  team: Team,
  agents: Agent[],
  named?: string[],
): Promise<ModelChoice[]> {
  const choices: ModelChoice[] = [];
  for (const agent of agents) {
    const { provider, base_url, api_key, name } = mergeModel(defaults, team.model, agent.model);
    const listed =
      named && name ? [] : (await api.call('models.list', { provider, base_url, api_key })).models;
    const chat = listed.filter(
      ({ capabilities, remote }) =>
        !remote && (capabilities.length === 0 || capabilities.includes('completion')),
    );
    const now = name || (chat[0]?.name ?? '');
    const size = chat.find((one) => [now, `${now}:latest`].includes(one.name))?.size_bytes ?? 0;
    const smaller = chat
      .filter(({ size_bytes }) => size_bytes > 0 && size_bytes < size)
      .sort((a, b) => a.size_bytes - b.size_bytes);
    const cheaper =
      named?.slice(0, named.includes(now) ? named.indexOf(now) : undefined) ?? smaller.map((one) => one.name);
    if (cheaper.length > 0) choices.push({ agent, now, cheaper });
  }
  if (choices.length === 0)
    fail('bad_input', 'No model is known to be cheaper than those that the team has.', {
      hint: 'Name the models to try, cheapest first.',
    });
  return choices;
}

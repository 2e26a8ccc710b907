import type { Result } from '../protocol/problem';
import type { Agent } from '../protocol/team/team';
import { problem } from './problem';
import { nameOf } from './team/agents';

type Named = Pick<Agent, 'id' | 'name'>;

/** A name without what people and models vary: case, width, quotes, `@`, and the kind of word separator. */
export function nameKey(name: string): string {
  return name
    .normalize('NFKC')
    .toUpperCase()
    .toLowerCase()
    .replace(/[\p{Pi}\p{Pf}\p{Ps}\p{Pe}\p{Pd}\s"'`„‚@*_.,:!]/gu, '');
}

/** The items that go by `wanted`: those with exactly that name, or if there are none, those with a near one. */
export function allNamed<T>(wanted: string, items: readonly T[], namesOf: (item: T) => string[]): T[] {
  const exact = items.filter((item) => namesOf(item).includes(wanted));
  const folded = nameKey(wanted);
  return exact.length > 0
    ? exact
    : items.filter((item) => namesOf(item).some((name) => nameKey(name) === folded));
}

/** The one item that goes by `wanted`. An exact name wins over a near one. */
export function findNamed<T>(
  wanted: string,
  items: readonly T[],
  namesOf: (item: T) => string[],
): T | undefined {
  const [match, ...rivals] = allNamed(wanted, items, namesOf);
  return rivals.length === 0 ? match : undefined;
}

export function listAgents(agents: Named[]): string {
  return agents
    .map((agent) => (nameOf(agent) === agent.id ? agent.id : `${agent.id} (${nameOf(agent)})`))
    .join(', ');
}

/** Finds an agent by id or display name. An exact id wins, then an exact name; a near match must be the only one. */
export function resolveAgent<T extends Named>(wanted: string, agents: T[]): Result<T> {
  const exact = agents.find(({ id }) => id === wanted);
  if (exact) return { ok: true, value: exact };
  const matches = allNamed(wanted, agents, (agent) => [agent.id, nameOf(agent), listAgents([agent])]);
  const [match, rival] = matches;
  if (match && !rival) return { ok: true, value: match };
  const cause = rival
    ? problem('ambiguous_agent', `"${wanted}" could mean ${listAgents(matches)}. Use the id.`)
    : problem(
        'unknown_agent',
        `There is no agent "${wanted}". Choose from: ${listAgents(agents) || 'nobody'}.`,
      );
  return { ok: false, problem: cause };
}

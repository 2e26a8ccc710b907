// A team's inputs: values that are asked for when a run starts, and fill each `{name}` in its agents' texts.
import type { Agent, Team } from '../../protocol/team/team';
import { fail } from '../problem';

export type InputValues = Record<string, string>;

const PLACEHOLDER = /\{([\p{L}_][\p{L}\p{N}_-]*)\}/gu;
const FILLED = ['name', 'description', 'instructions'] as const;

/** The names in braces in the agents' texts, whether the team declares them or not. */
export function placeholdersIn(agents: Agent[]): string[] {
  const texts = agents.flatMap((agent) => FILLED.map((key) => agent[key] ?? ''));
  return [...new Set(texts.flatMap((text) => Array.from(text.matchAll(PLACEHOLDER), ([, name]) => name!)))];
}

/** Each input's value: from the first of `sources` that has one, or else its default. */
export function valuesOf({ inputs = {} }: Team, ...sources: (InputValues | undefined)[]): InputValues {
  const values = Object.entries(inputs).flatMap(([name, input]) => {
    const given = sources.map((source) => (source && Object.hasOwn(source, name) ? source[name] : undefined));
    const value = given.find((one) => one?.trim()) ?? input?.default;
    return value === undefined ? [] : [[name, value] as const];
  });
  return Object.fromEntries(values);
}

export function missingInputs({ inputs = {} }: Team, values: InputValues): string[] {
  return Object.keys(inputs).filter((name) => !Object.hasOwn(values, name));
}

/** The values for a run. `earlier` are those of the chat's previous run. */
export function requireInputs(team: Team, given: InputValues = {}, earlier?: InputValues): InputValues {
  const names = Object.keys(team.inputs ?? {});
  const unknown = Object.keys(given).find((name) => !names.includes(name));
  if (unknown !== undefined)
    fail('bad_input', `The team has no input "${unknown}". It has ${names.join(', ') || 'none'}.`);
  const values = valuesOf(team, given, earlier);
  const missing = missingInputs(team, values);
  if (missing.length > 0) fail('bad_input', `The team needs a value for ${missing.join(', ')}.`);
  return values;
}

/** The references that are filled in when an agent gets its instructions. */
export const SECRET_IN_INSTRUCTIONS = /\$\{secret:[^{}\s]+\}/g;

const secretsNamedIn = (text = ''): string[] => text.match(SECRET_IN_INSTRUCTIONS) ?? [];

/**
 * Other text in braces stays, and so does a placeholder inside a value. Values may come from outside, so only the
 * team's own file can bring a secret into the instructions.
 */
export function fillInputs(team: Team, values: InputValues = {}): Team {
  if (Object.keys(values).length === 0) return team;
  const fill = (text: string): string =>
    text.replace(PLACEHOLDER, (written, name: string) =>
      Object.hasOwn(values, name) ? values[name]! : written,
    );
  const defaults = Object.values(team.inputs ?? {}).map((input) => input?.default);
  const agents = team.agents.map((agent) => {
    const filled = { ...agent };
    for (const key of FILLED) if (agent[key] !== undefined) filled[key] = fill(agent[key]);
    const own = new Set([agent.instructions, ...defaults].flatMap(secretsNamedIn));
    const foreign = secretsNamedIn(filled.instructions).find((reference) => !own.has(reference));
    if (foreign) fail('bad_input', `An input's value cannot name a secret, as ${foreign} does.`);
    return filled;
  });
  return { ...team, agents };
}

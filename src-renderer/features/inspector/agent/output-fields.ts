// An `output` schema as a list of fields. What the list cannot show is kept as it is.
import { isRecord, recordOf } from '@domain/record';
import type { JsonSchema } from '@protocol/team/model';
import type { Team } from '@protocol/team/team';
import { changeAgent } from '../../../entities/team/edits';

export interface Field {
  name: string;
  schema: JsonSchema;
  required: boolean;
}

export const KINDS = {
  text: ['Text', { type: 'string' }],
  choice: ['One of', { type: 'string', enum: ['first', 'second'] }],
  boolean: ['Yes or no', { type: 'boolean' }],
  number: ['Number', { type: 'number' }],
  integer: ['Whole number', { type: 'integer' }],
  list: ['List of texts', { type: 'array', items: { type: 'string' } }],
} satisfies Record<string, [string, JsonSchema]>;
export type Kind = keyof typeof KINDS;

/** Undefined for a field that only the schema can describe. */
export function kindOf({ type, enum: options, items }: JsonSchema): Kind | undefined {
  if (Array.isArray(options)) return options.every((one) => typeof one === 'string') ? 'choice' : undefined;
  if (type === 'array') return kindOf(recordOf(items)) === 'text' ? 'list' : undefined;
  return type === 'string' ? 'text' : (['boolean', 'number', 'integer'] as const).find((one) => one === type);
}

/** Undefined where the schema is no object of fields. */
export function fieldsOfSchema(output: JsonSchema | undefined): Field[] | undefined {
  if (!output) return [];
  if (!isRecord(output.properties)) return undefined;
  const required = [output.required].flat();
  return Object.entries(output.properties).map(([name, schema]) => ({
    name,
    schema: recordOf(schema),
    required: required.includes(name),
  }));
}

export function schemaOfFields(fields: Field[], earlier?: JsonSchema): JsonSchema | undefined {
  if (fields.length === 0) return undefined;
  const properties = Object.fromEntries(fields.map(({ name, schema }) => [name, schema]));
  const required = fields.filter((field) => field.required).map(({ name }) => name);
  return { type: 'object', ...earlier, properties, required };
}

/** The agent's edges follow a field to its new name. */
export function withFieldRenamed(team: Team, agentId: string, from: string, to: string): Team {
  const { output } = team.agents.find(({ id }) => id === agentId) ?? {};
  const renamed = (path: string): string =>
    path === from || path.startsWith(`${from}.`) ? to + path.slice(from.length) : path;
  const fields = (fieldsOfSchema(output) ?? []).map((field) =>
    field.name === from ? { ...field, name: to } : field,
  );
  const edges = team.edges.map((edge) => {
    const { when, for_each } = edge;
    if (edge.from !== agentId) return edge;
    const paths = isRecord(when) && Object.entries(when).map(([path, value]) => [renamed(path), value]);
    return {
      ...edge,
      ...(paths && { when: Object.fromEntries(paths) }),
      ...(for_each && { for_each: renamed(for_each) }),
    };
  });
  return changeAgent({ ...team, edges }, agentId, { output: schemaOfFields(fields, output) });
}

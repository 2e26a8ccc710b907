// The Berkeley Function Calling Leaderboard's "multiple" set (ShishirPatil/gorilla, Apache-2.0), through one agent.
import { z } from 'zod';
import { type Fields, type Item, isFields } from '../item';

const Row = z.object({
  id: z.string(),
  question: z.string(),
  functions: z.array(
    z.object({ name: z.string(), description: z.string(), parameters: z.record(z.string(), z.unknown()) }),
  ),
  accepted: z.array(z.record(z.string(), z.record(z.string(), z.array(z.unknown())))),
});

const TYPES: Record<string, string | undefined> = {
  dict: 'object',
  float: 'number',
  tuple: 'array',
  any: undefined,
};

function toJsonSchema(schema: Fields): Fields {
  const retype = (key: string, value: unknown): unknown =>
    key === 'type' && typeof value === 'string' && value in TYPES ? TYPES[value] : value;
  return JSON.parse(JSON.stringify(schema, retype)) as Fields;
}

/** The leaderboard compares texts without letter case, spaces and these marks. */
const plain = (text: string): string => text.replace(/[ ,./\-_*^]/g, '').toLowerCase();

function same(given: unknown, listed: unknown): boolean {
  if (typeof given === 'string' && typeof listed === 'string') return plain(given) === plain(listed);
  if (Array.isArray(given) && Array.isArray(listed)) {
    return given.length === listed.length && given.every((item, index) => same(item, listed[index]));
  }
  return isFields(listed) ? fits(given, listed) : given === listed;
}

/** `accepted` lists the values of each field. An empty text among them lets it be left out. */
function fits(given: unknown, accepted: Fields): boolean {
  if (!isFields(given) || Object.keys(given).some((key) => !(key in accepted))) return false;
  return Object.entries(accepted).every(([key, values]) =>
    [values].flat().some((listed) => same(key in given ? given[key] : '', listed)),
  );
}

export function bfclItem(row: unknown): Item {
  const { id, question, functions, accepted } = Row.parse(row);
  return {
    id,
    team: [{ id: 'agent', name: 'Agent', skills: ['tools'] }],
    turns: [question],
    tools: functions.map((tool) => ({ ...tool, parameters: toJsonSchema(tool.parameters) })),
    checks: [
      ({ firstCall }) => {
        if (!firstCall) return 'No function was called.';
        const right = accepted.some(
          ({ [firstCall.name]: values }) => values && fits(firstCall.arguments, values),
        );
        const called = `${firstCall.name} ${JSON.stringify(firstCall.arguments)}`;
        return right ? undefined : `It called ${called}. Accepted: ${JSON.stringify(accepted)}`;
      },
    ],
  };
}

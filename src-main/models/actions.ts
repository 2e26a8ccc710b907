// Constrained mode: a model chooses its next calls by filling a JSON schema. The format is a list of names with
// arguments, because that is what small models were trained to write.
import type { JsonSchema, ToolCall, ToolSpec } from '../protocol/model';
import { isRecord, parseLoosely, propertiesOf, requiredOf } from './repair';

const MAX_PARALLEL = 6;

function closed(properties: Record<string, unknown>): JsonSchema {
  return { type: 'object', properties, required: Object.keys(properties), additionalProperties: false };
}

/** It has no text: that is written in a call of its own, where Markdown and code need no escaping. */
export const ANSWER: ToolSpec = {
  name: 'answer',
  description:
    'Answers without looking anything up: for greetings, general knowledge, or when the results hold the answer.',
  parameters: closed({}),
};

/** Tools that share their parameters, as teammates do, become one branch with an enum of names. */
export function actionSchema(tools: ToolSpec[], maxItems = MAX_PARALLEL): JsonSchema {
  const names = new Map<JsonSchema, string[]>();
  for (const { name, parameters } of tools) names.set(parameters, [...(names.get(parameters) ?? []), name]);
  const anyOf = [...names].map(([parameters, list]) =>
    closed({ name: { enum: list }, arguments: parameters }),
  );
  return { type: 'array', items: { anyOf }, minItems: 1, maxItems };
}

/** A tool in few tokens: each parameter is one line of words, in place of its schema. */
function outline({ name, description, parameters }: ToolSpec): string {
  const required = requiredOf(parameters);
  const fields = Object.entries(propertiesOf(parameters)).map(([key, property]) => {
    const options = Array.isArray(property.enum) ? property.enum.join(' | ') : undefined;
    const words = [options ?? property.type, property.description, !required.includes(key) && 'optional'];
    return [key, words.filter(Boolean).join(', ')];
  });
  return spaced({ name, description, parameters: Object.fromEntries(fields) });
}

/** JSON on one line, with the spaces that models are used to. */
function spaced(value: unknown): string {
  return JSON.stringify(value, null, 1).replace(/,\n */g, ', ').replace(/\n */g, '');
}

/** The server enforces the schema but does not show it to the model, so the prompt must. */
export function describeActions(tools: ToolSpec[]): string {
  return [
    'You have access to the following tools:',
    `<tools>[${tools.map(outline).join(', ')}]</tools>`,
    '',
    'Reply with a list of calls, one for each thing that the question asks about:',
    '[{"name": "tool1", "arguments": {...}}, {"name": "tool2", "arguments": {...}}]',
  ].join('\n');
}

export function writeAction(calls: ToolCall[]): string {
  return spaced(calls.map(({ name, arguments: given }) => ({ name, arguments: given })));
}

/** The calls that the model chose; none for `answer` alone; undefined if the text is no action. */
export function readAction(text: string): ToolCall[] | undefined {
  const calls = [parseLoosely(text)]
    .flat()
    .filter(isRecord)
    .flatMap(({ name, ...rest }) =>
      typeof name === 'string' ? [{ name, arguments: rest.arguments ?? rest }] : [],
    );
  return calls.length > 0 ? calls.filter(({ name }) => name !== ANSWER.name) : undefined;
}

/** A model in native mode sometimes writes its call as text, which must not pass for an answer. */
export function readStrayCall(text: string, toolNames: string[]): ToolCall[] {
  const bare = text
    .trim()
    .replace(/^(<tool_call>|```(json)?)|(<\/tool_call>|```)$/g, '')
    .trim();
  const call = bare.startsWith('{') && bare.endsWith('}') ? parseLoosely(bare) : undefined;
  if (!isRecord(call) || typeof call.name !== 'string' || !toolNames.includes(call.name)) return [];
  const given = call.arguments ?? call.parameters;
  return given === undefined ? [] : [{ name: call.name, arguments: given }];
}

export function choiceSchema(options: string[]): JsonSchema {
  return closed({ choice: { enum: options } });
}

import { basename } from 'node:path';
import { listAgents } from '../../domain/names';
import { situationLine } from '../../domain/run/situation';
import { nameOf } from '../../domain/team/agents';
import { propertiesOf, requiredOf } from '../../models/repair';
import type { Brief, Teammate } from '../../protocol/frames/agent';
import type { JsonSchema, ToolSpec } from '../../protocol/team/model';

/** Parameters below this depth are named by their type alone. */
const OUTLINE_DEPTH = 3;

/** A small model takes the name of a teammate's skill for the task to give, so it sees one only for want of a description. */
function roster(heading: string, teammates: Teammate[], plain: boolean): string {
  const lines = teammates.map(({ description, skills, ...mate }) => {
    const named = skills.length > 0 && !(plain && description) && `Skills: ${skills.join(', ')}.`;
    const about = [description, named].filter(Boolean).join(' ');
    return `- ${listAgents([mate])}${about && `: ${about}`}`;
  });
  return lines.length > 0 ? [heading, ...lines].join('\n') : '';
}

function typeOf(schema: JsonSchema, depth: number): string {
  const { enum: options, items, type, anyOf, oneOf } = schema;
  if (Array.isArray(options)) return options.map((option) => JSON.stringify(option)).join(' | ');
  if (depth > OUTLINE_DEPTH) return 'any';
  const branches = anyOf ?? oneOf;
  if (Array.isArray(branches)) return branches.map((one) => typeOf(Object(one), depth + 1)).join(' | ');
  if (type === 'array' && items) return `list of ${typeOf(Object(items), depth + 1)}`;
  const fields = fieldsOf(schema, depth + 1);
  return fields.length > 0 ? `{${fields.join('; ')}}` : [type ?? 'any'].flat().join(' | ');
}

function fieldsOf(schema: JsonSchema, depth: number): string[] {
  const required = requiredOf(schema);
  return Object.entries(propertiesOf(schema)).map(([key, property]) => {
    const { description } = Object(property) as JsonSchema;
    const type = `${typeOf(Object(property), depth)}${required.includes(key) ? '' : ', optional'}`;
    return `${key} (${type})${typeof description === 'string' ? `: ${description}` : ''}`;
  });
}

/** A tool in few tokens: each parameter is one line of words, in place of its schema. */
function outline({ name, description, parameters }: ToolSpec): string {
  return [`- ${name}: ${description}`, ...fieldsOf(parameters, 0)].join('\n    ');
}

/** It stands before the task, so that a server's cache holds it from one row of a batch to the next. */
export function describeOutput(schema: JsonSchema): string {
  const fields = fieldsOf(schema, 0);
  const isPlain =
    fields.length > 0 && !/"(\$ref|allOf|const|pattern|(min|max)\w+)":/.test(JSON.stringify(schema));
  return isPlain
    ? ['Your answer is one JSON object with these fields:', ...fields].join('\n- ')
    : `Your answer is JSON that fits this schema: ${JSON.stringify(schema)}`;
}

/** `tools` are for a model whose server does not show them. Teammates then get what they need without being told. */
export function systemPrompt(brief: Brief, tools?: ToolSpec[]): string {
  const { agent, delegates, handoffs, skills, started_on } = brief;
  const { workspace, copied_from } = skills.setup;
  const required = delegates.filter((mate) => mate.required);
  const alone = ' you can ask. They cannot see your conversation, so say all that they need';
  return [
    `You are ${nameOf(agent)} (id: ${agent.id}).\n${agent.instructions?.trim() || agent.description || ''}`.trim(),
    // A copy's own path differs in each trial, and would have a server read the whole prompt anew.
    situationLine(started_on, copied_from ? `a copy of ${basename(copied_from)}` : workspace),
    brief.read_only && 'This chat is read only: no file can be changed. Say what you would change.',
    roster(`Teammates${tools ? '' : alone}:`, delegates, tools !== undefined),
    required.length > 0 && `You must ask ${listAgents(required)} before you answer.`,
    roster('Teammates you can hand the whole task to:', handoffs, tools !== undefined),
    tools && tools.length > 0 && ['Tools:', ...tools.map(outline)].join('\n'),
    agent.output && describeOutput(agent.output),
  ]
    .filter(Boolean)
    .join('\n\n');
}

// Constrained mode: a model without tool support chooses its next action by filling a JSON schema.
import type { JsonSchema, ToolCall, ToolSpec } from '../protocol/model';
import { isRecord, parseLoosely } from './repair';

const MAX_PARALLEL = 6;

function closed(properties: Record<string, unknown>): JsonSchema {
  return { type: 'object', properties, required: Object.keys(properties), additionalProperties: false };
}

function actionOf({ name, parameters }: ToolSpec): JsonSchema {
  return closed({ action: { enum: [name] }, arguments: parameters });
}

export interface ActionChoices {
  tools: ToolSpec[];
  /** The tool that may be called several times at once, if any. */
  parallel?: ToolSpec;
  mayAnswer: boolean;
}

/** `answer` has no text: that is written in a call of its own, where Markdown and code need no escaping. */
export function actionSchema({ tools, parallel, mayAnswer }: ActionChoices): JsonSchema {
  const actions = tools.map(actionOf);
  if (parallel) {
    const calls = { type: 'array', items: actionOf(parallel), minItems: 2, maxItems: MAX_PARALLEL };
    actions.push(closed({ action: { enum: ['parallel'] }, calls }));
  }
  if (mayAnswer) actions.push(closed({ action: { enum: ['answer'] } }));
  return { anyOf: actions };
}

function signature({ properties, required }: JsonSchema): string {
  const needed = Array.isArray(required) ? required : [];
  return Object.entries(isRecord(properties) ? properties : {})
    .map(([key, property]) => {
      const { description, type } = isRecord(property) ? property : {};
      return `"${key}": <${String(description ?? type ?? 'value')}${needed.includes(key) ? '' : ', optional'}>`;
    })
    .join(', ');
}

/** The server enforces the schema but does not show it to the model, so the prompt must. */
export function describeActions({ tools, parallel }: ActionChoices): string {
  return [
    'Choose one action at a time, as JSON:',
    ...tools.map(
      (tool) =>
        `{"action": "${tool.name}", "arguments": {${signature(tool.parameters)}}} ${tool.description}`,
    ),
    ...(parallel
      ? ['{"action": "parallel", "calls": [<actions>]} Several requests that do not depend on each other.']
      : []),
    '{"action": "answer"} You have what you need, or need nothing.',
  ].join('\n');
}

export function writeAction(calls: ToolCall[]): string {
  const actions = calls.map((call) => ({ action: call.name, arguments: call.arguments }));
  return JSON.stringify(actions.length === 1 ? actions[0] : { action: 'parallel', calls: actions });
}

/** The calls that the model chose; none for `answer`; undefined if the text is no action. */
export function readAction(text: string): ToolCall[] | undefined {
  const chosen = parseLoosely(text);
  if (!isRecord(chosen) || typeof chosen.action !== 'string') return undefined;
  if (chosen.action === 'answer') return [];
  const actions: unknown[] =
    chosen.action === 'parallel' && Array.isArray(chosen.calls) ? chosen.calls : [chosen];
  const calls = actions
    .filter(isRecord)
    .map(({ action, ...rest }) => ({ name: String(action), arguments: rest.arguments ?? rest }));
  return calls.length > 0 ? calls : undefined;
}

/** A model in native mode sometimes writes its call as text, which must not pass for an answer. */
export function readStrayCall(text: string, toolNames: string[]): ToolCall[] {
  const bare = text.trim().replace(/^(<tool_call>|```(json)?)\s*|\s*(<\/tool_call>|```)$/g, '');
  const call = bare.startsWith('{') && bare.endsWith('}') ? parseLoosely(bare) : undefined;
  if (!isRecord(call) || typeof call.name !== 'string' || !toolNames.includes(call.name)) return [];
  const given = call.arguments ?? call.parameters;
  return given === undefined ? [] : [{ name: call.name, arguments: given }];
}

export function choiceSchema(options: string[]): JsonSchema {
  return closed({ choice: { enum: options } });
}

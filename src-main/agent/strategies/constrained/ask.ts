// Putting one question to the model under a schema.
import { asText } from '../../../domain/messages';
import { isRecord } from '../../../domain/record';
import type { JsonSchema, ToolCall } from '../../../protocol/team/model';
import type { Frame } from '../../context/window';
import { choiceSchema } from '../../prompts/assignment';
import { systemPrompt } from '../../prompts/system';
import { ASK } from '../../tools/names';
import type { Round } from '../../tools/toolbox';
import type { TaskParts } from '../strategy';
import { type Decision, readDecision } from './decision';
import { toolsOf } from './menu';

const DECISION_TOKENS = 1024;

export type Decided = Decision & Round;

export function frameOf({ connection, toolbox }: TaskParts, aside?: string): Frame {
  return { view: 'plain', system: systemPrompt(connection.brief, toolsOf(toolbox)), aside };
}

/** The task as a question repeats it: with what the user has added since. */
export function requestOf({ assignment, conversation }: TaskParts): string[] {
  const added = conversation.transcript.entries.flatMap((entry) =>
    entry.kind === 'correction' ? entry.text : [],
  );
  return [assignment.task, ...added];
}

/** A small model splits one piece of work into many. Its steps for a teammate, one after another, become one. */
function eachWorkerOnce({ toolbox }: TaskParts, calls: ToolCall[]): ToolCall[] {
  const merged: ToolCall[] = [];
  for (const call of new Map(calls.map((one) => [JSON.stringify(one), one])).values()) {
    const [given, before] = [call, merged.at(-1)].map((one) =>
      one?.name === ASK && isRecord(one.arguments) ? one.arguments : {},
    );
    const mate = toolbox.progress.teammateOf(call);
    if (before && mate && mate.work !== 'looks_up' && before.target_agent_id === given?.target_agent_id)
      before.task = `${asText(before.task)}\n${asText(given?.task)}`;
    else merged.push(call);
  }
  return merged;
}

export async function ask(task: TaskParts, aside: string, format: JsonSchema): Promise<Decided> {
  const { stepId, text, reply } = await task.conversation.ask({
    frame: () => frameOf(task, aside),
    format,
    temperature: 0,
    maxTokens: DECISION_TOKENS,
    accepts: (said) => readDecision(said) !== undefined,
  });
  const decision = readDecision(text) ?? { calls: [], planned: false };
  if (decision.choice) task.toolbox.progress.choices.push(decision.choice);
  if (!decision.planned) return { ...decision, stepId, cutShort: reply.cut_short };
  const calls = eachWorkerOnce(task, decision.calls);
  // A step names its teammate last, so one that has a name is whole.
  return { ...decision, calls, stepId, cutShort: reply.cut_short && calls.some(({ name }) => name !== ASK) };
}

export function choose(task: TaskParts, aside: string, options: string[]): Promise<Decided> {
  return ask(task, aside, choiceSchema(options));
}

// The schemas that a model fills in constrained mode, and reading what it wrote.
import { isRecord } from '../../../domain/record';
import { parseLoosely } from '../../../models/repair';
import { closed } from '../../../models/schemas';
import type { JsonSchema, ToolCall } from '../../../protocol/team/model';
import { ASK } from '../../tools/names';
import { sharesInPlan } from '../../tools/progress';
import type { Menu } from './menu';

const MOST_STEPS = 4;
/** Later steps follow from results, so they are planned one at a time. */
const MOST_LATER_STEPS = 1;
const TEXT = { type: 'string' };
const words = (maxLength: number): JsonSchema => ({ ...TEXT, maxLength });

export interface Decision {
  calls: ToolCall[];
  /** The calls are the steps of a plan. Otherwise they came as a bare list, and are independent of each other. */
  planned: boolean;
  /** The answer to a closed question. */
  choice?: string;
}

/**
 * A plan asks teammates, who see each other's results, or else calls one tool: the arguments for a second would be
 * guesses. A step says what it needs before it names a teammate, or the name is chosen by the step's first word.
 */
function stepsSchema({ teammates, tools }: Menu, most: number): JsonSchema {
  // A short task is enough for a teammate who sees the request too, and a small model can ramble for ever.
  const seeRequest = teammates.every(sharesInPlan);
  const asking = closed({
    task: seeRequest ? words(200) : TEXT,
    needs: words(30),
    by: { enum: teammates.map(({ id }) => id) },
  });
  const listOf = (items: JsonSchema, maxItems: number): JsonSchema => ({
    type: 'array',
    items,
    minItems: 1,
    maxItems,
  });
  const calling = tools.map(({ name, parameters, once }) =>
    listOf(closed({ name: { enum: [name] }, arguments: parameters }), once ? 1 : most),
  );
  return { anyOf: [...(teammates.length > 0 ? [listOf(asking, most)] : []), ...calling] };
}

export function planSchema(menu: Menu, most = MOST_STEPS): JsonSchema {
  return closed({ steps: stepsSchema(menu, most) });
}

/** Saying what was asked keeps a small model from taking any result for the answer. */
export function checkSchema(menu: Menu): JsonSchema {
  const done = closed({ asked: words(150), stated: { enum: [true] } });
  return {
    anyOf: [
      done,
      closed({ asked: words(150), stated: { enum: [false] }, steps: stepsSchema(menu, MOST_LATER_STEPS) }),
    ],
  };
}

function callIn({ name, by, ...rest }: Record<string, unknown>): ToolCall[] {
  if (typeof by === 'string') return [{ name: ASK, arguments: { target_agent_id: by, task: rest.task } }];
  return typeof name === 'string' ? [{ name, arguments: rest.arguments ?? rest }] : [];
}

const callsIn = (list: unknown): ToolCall[] => [list].flat().filter(isRecord).flatMap(callIn);

/** Undefined if the text is no decision. Not every server holds a model to the schema, so a bare list of calls is one too. */
export function readDecision(text: string): Decision | undefined {
  const value = parseLoosely(text);
  if (isRecord(value) && ('steps' in value || 'stated' in value || 'choice' in value)) {
    const choice = typeof value.choice === 'string' ? value.choice : undefined;
    return { calls: callsIn(value.steps), planned: true, choice };
  }
  const calls = callsIn(value);
  return calls.length > 0
    ? { calls: calls.filter(({ name }) => name !== 'answer'), planned: false }
    : undefined;
}

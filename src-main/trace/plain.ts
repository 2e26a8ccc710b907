// A row in plain words: what was done, and to what, with no performative and no JSON.
import { parseJson } from '../domain/attempt';
import { textOf } from '../domain/messages';
import { callsIn, textIn } from '../domain/parts';
import { isRecord } from '../domain/record';
import { VIAS } from '../domain/team/vias';
import { dataInWords } from '../domain/words/data';
import { titleOfSkill } from '../domain/words/skills';
import type { EventOf } from '../protocol/events/events';
import type { StepInput, StepOutcome } from '../protocol/events/step';
import { type Performative, USER } from '../protocol/hiacp';
import type { PlainText } from '../protocol/views/trace';

const VERBS: Record<Performative, string> = {
  REQUEST: 'asked',
  DELEGATE_TASK: 'asked',
  QUERY_REF: 'asked',
  INFORM: 'answered',
  ACCEPT: 'acknowledged',
  REFUSE: 'refused',
  FAILURE: 'could not help',
  CANCEL: 'stopped',
  CFP: 'polled',
  PROPOSE: 'voted to',
};

export function plainMessage({ message, via }: EventOf<'message'>): PlainText {
  const { performative, in_reply_to, receiver_id } = message;
  const isNotice = performative === 'INFORM' && !in_reply_to;
  const opening = in_reply_to || receiver_id === USER ? undefined : VIAS[via].verb;
  return { verb: isNotice ? 'told' : (opening ?? VERBS[performative]), text: dataInWords(textOf(message)) };
}

function callInWords({ name, arguments: given }: { name: string; arguments: unknown }): string {
  const { target_agent_id: target, task } = isRecord(given) ? given : {};
  const parts = typeof target === 'string' && task ? [`Ask ${target}`, task] : [titleOfSkill(name), given];
  return parts.map(dataInWords).filter(Boolean).join(' · ');
}

/** A small model's decision, which it writes as JSON: a choice, steps, or that it has all that was asked for. */
function decisionInWords(said: string): string | undefined {
  const value: unknown = said.startsWith('{') && parseJson(said);
  if (!isRecord(value)) return undefined;
  if (typeof value.choice === 'string') return `Chose “${value.choice}”`;
  if (!Array.isArray(value.steps)) return value.stated === true ? 'It has what was asked for' : undefined;
  const calls = value.steps.filter(isRecord).map(({ by, task, name, arguments: given }) => ({
    name: String(name),
    arguments: by ? { target_agent_id: by, task } : given,
  }));
  return calls.map(callInWords).join('; ');
}

/** Undefined where the row's own words are plain. */
export function plainStep(
  input: StepInput | undefined,
  outcome: StepOutcome | undefined,
): PlainText | undefined {
  if (!input || outcome?.kind === 'error') return undefined;
  if (input.kind === 'tool') return { verb: 'used a skill', text: callInWords(input) };
  if (outcome?.kind !== 'reply') return { verb: 'is thinking', text: input.model };
  const [said, calls] = [textIn(outcome.reply.parts).trim(), callsIn(outcome.reply.parts)];
  const words = decisionInWords(said) ?? dataInWords(said);
  const text = [words, ...calls.map(callInWords)].filter(Boolean).join(' · ');
  return { verb: calls.length > 0 || words !== said ? 'decided' : 'wrote', text: text || '(an empty reply)' };
}

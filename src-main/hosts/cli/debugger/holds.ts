// What the command line shows of a run that the debugger has halted, and how it asks what to do.
import { InvalidArgumentError, Option } from 'commander';
import { parseJson } from '../../../domain/attempt';
import { asText } from '../../../domain/messages';
import { resolveAgent } from '../../../domain/names';
import { fail, valueOf } from '../../../domain/problem';
import { isRecord } from '../../../domain/record';
import { editableText } from '../../../domain/run/message-edit';
import type { RunState } from '../../../domain/run/run-state';
import type { Api } from '../../../protocol/api';
import type { Breakpoint, Intervention } from '../../../protocol/events/debug';
import type { Message } from '../../../protocol/hiacp';
import type { Agent, Team } from '../../../protocol/team/team';
import { collect } from '../options';
import { indent, tell } from '../output';

const NO_OBJECT = 'The content must be a JSON object.';

export const breakOption = (): Option =>
  new Option(
    '--break <place>',
    'hold messages at an AGENT, or on the edge FROM:TO; may be repeated',
  ).argParser(collect);

function idOf(name: string, agents: Agent[]): string {
  return valueOf(resolveAgent(name, agents)).id;
}

export function breakpointsFrom(places: string[] | undefined, { agents, edges }: Team): Breakpoint[] {
  return (places ?? []).map((place) => {
    const [, tail, head] = /^(.+?):(.+)$/.exec(place) ?? [];
    if (!tail || !head || agents.some(({ id }) => id === place)) return { agent: idOf(place, agents) };
    const [from, to] = [idOf(tail, agents), idOf(head, agents)];
    const asksWithoutEdge = agents.some(({ id, reach }) => id === from && reach === 'registry');
    if (!asksWithoutEdge && !edges.some((edge) => edge.from === from && edge.to === to))
      fail('bad_input', `The team has no edge from ${from} to ${to}.`);
    return { from, to };
  });
}

export function toContent(value: string): Record<string, unknown> {
  const content = parseJson(value);
  if (isRecord(content)) return content;
  throw new InvalidArgumentError(NO_OBJECT);
}

export function heldIn(state: RunState): Message[] {
  return [...state.openHolds].map(({ held }) => held.message);
}

export function describeHalt(state: RunState): string {
  const held = heldIn(state).map((message) => {
    const { message_id, performative, sender_id, receiver_id, content } = message;
    const route = `${performative} from ${state.nameOf(sender_id)} to ${state.nameOf(receiver_id)}`;
    return `Held: ${route} (${message_id})\n${indent(editableText(message) ?? asText(content))}`;
  });
  return held.join('\n') || 'The run is paused in the debugger, and holds no message.';
}

export function debugCommand(runId: string, state: RunState): string {
  return `muster debug ${runId} continue|step${state.openHolds.size > 0 ? '|send|answer|drop' : ''}`;
}

const MOVES = ['continue', 'step', 'edit', 'redirect', 'answer', 'drop'] as const;

/** Asks about the oldest held message, and carries out the answer. */
export async function askAboutHalt(
  api: Api,
  run_id: string,
  state: RunState,
  read: (prompt: string) => Promise<string>,
): Promise<void> {
  const [message] = heldIn(state);
  const seen = state.lastSeq;
  const moves = MOVES.slice(0, message ? undefined : 2);
  const release = (intervention: Intervention): Promise<null> =>
    api.call('debug.release', { run_id, message_id: message?.message_id ?? '', intervention });
  const edit = async (): Promise<Intervention> =>
    message && editableText(message) === undefined
      ? { action: 'send', content: await readContent(read) }
      : { action: 'send', text: await read('The new text: ') };
  const acts: Record<(typeof MOVES)[number], () => Promise<null>> = {
    continue: () => api.call('debug.continue', { run_id, seen }),
    step: () => api.call('debug.step', { run_id, message_id: message?.message_id }),
    edit: async () => release(await edit()),
    redirect: async () => release({ action: 'send', to: await read('To which agent: ') }),
    answer: async () => release({ action: 'answer', text: await read('Your answer: ') }),
    drop: () => release({ action: 'drop' }),
  };
  for (;;) {
    const typed = (await read(`${moves.map((move, at) => `${at + 1}) ${move}`).join('  ')}: `)).toLowerCase();
    const move = moves.find((one, at) => typed === String(at + 1) || one.startsWith(typed));
    if (move) return void (await acts[move]());
    tell(`Type a number from 1 to ${moves.length}.`);
  }
}

async function readContent(read: (prompt: string) => Promise<string>): Promise<Record<string, unknown>> {
  const content = parseJson(await read('The new content, as JSON: '));
  return isRecord(content) ? content : fail('bad_input', NO_OBJECT);
}

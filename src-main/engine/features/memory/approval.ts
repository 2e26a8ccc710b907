// A note steers every later chat, so one that may have been planted in what an agent read goes to the user first.
import { ordersIn } from '../../../domain/features/memory/orders';
import { hasForeignPrompt } from '../../../domain/features/triggers/kinds';
import { splitMessage } from '../../../domain/files/attached';
import { textOf } from '../../../domain/messages';
import type { RunState } from '../../../domain/run/run-state';
import { hasOwnModel } from '../../../domain/team/agents';
import type { Journal } from '../../../journal/journal';
import { REMEMBER, SEARCH_CHATS } from '../../../protocol/events/memory';
import type { Step } from '../../../protocol/events/step';
import { USER } from '../../../protocol/hiacp';
import { foldTurn } from '../privacy/earlier-turns';

/** A longer chat is taken to have read something. */
const TURNS_FOLDED = 20;

/** The first text before the event `seq` that the user did not write, in words. */
function foreignTextIn(state: RunState, seq = Infinity): string | undefined {
  if (state.start.mcp_client) return `a message from ${state.start.mcp_client}`;
  if (hasForeignPrompt(state.start)) return 'a message from another program';
  const said = [...state.inboxes.values()].flat();
  for (const task of state.tasks.values()) {
    if (task.seq > seq) break;
    said.push(task.request);
    const agent = state.agents.get(task.agentId);
    if (agent && hasOwnModel(agent)) return `an answer of ${state.nameOf(agent.id)}`;
    for (const { input, origin, outcome, seq: begun } of task.steps.values()) {
      if (input?.kind !== 'tool' || !outcome || begun > seq || origin === 'none') continue;
      if (input.skill || input.name === SEARCH_CHATS) return `the result of ${input.name}`;
    }
  }
  const hasFiles = said.some((one) => one.sender_id === USER && splitMessage(textOf(one)).files.length > 0);
  return hasFiles ? 'an attached file' : undefined;
}

function foreignTextOfChat(journal: Journal, { start }: RunState): string | undefined {
  const turns = journal.turnsBefore(start.chat_id, start.at, TURNS_FOLDED + 1);
  if (turns.length > TURNS_FOLDED) return 'many earlier turns';
  for (const turn of turns.toReversed()) {
    const state = foldTurn(journal, turn);
    const found = state ? foreignTextIn(state) : 'a long earlier turn';
    if (found) return found;
  }
  return undefined;
}

/** Undefined where the step may change the memory unasked. `text` is the note's. */
export function whyToAsk(journal: Journal, state: RunState, step: Step, text: string): string | undefined {
  const { fork, mcp_client, prompt } = state.start;
  if (fork) return 'This run is a fork, and this would change what the team remembers in all chats.';
  const adds = step.input?.kind === 'tool' && step.input.name === REMEMBER;
  const { orders } = ordersIn(splitMessage(prompt).words);
  if (adds && !mcp_client && orders.some((one) => one.tool === REMEMBER && one.text === text))
    return undefined;
  const source = foreignTextIn(state, step.seq) ?? foreignTextOfChat(journal, state);
  return source && `This chat has read ${source}, so the wish may not be yours.`;
}

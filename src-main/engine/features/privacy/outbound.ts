// What a call that sends text out needs first: nothing, or a person's approval. Local-only text never goes.
import { heldText, kindFrom } from '../../../domain/features/private-text';
import { ProblemError } from '../../../domain/problem';
import { isRecord } from '../../../domain/record';
import { hostScope } from '../../../domain/run/approvals';
import type { RunState } from '../../../domain/run/run-state';
import type { Task } from '../../../domain/run/task';
import { isStandIn } from '../../../domain/team/agents';
import type { Journal } from '../../../journal/journal';
import type { Preview } from '../../../protocol/events/approval';
import {
  LOCAL_ONLY,
  MEMORY,
  NEARBY,
  type Outbound,
  PRIVATE,
  type PrivateText,
} from '../../../protocol/events/private-text';
import type { Step } from '../../../protocol/events/step';
import { foldTurn } from './earlier-turns';
import { isInUsersWords, isKnownIn } from './known-addresses';
import { keptHere } from './local-only';

/** A follow-up may ask for a source of one of these. */
const TURNS_SEARCHED = 10;

const TITLES: Record<Outbound['kind'], string> = {
  page: 'Fetch a page from',
  search: 'Send search words to',
  tool: 'Call a tool at',
  agent: 'Send a task to',
  team: 'Send a task to',
};

/** What came in after a call was chosen cannot be in it. */
function atRisk(state: RunState, chosenAt: number, outbound: Outbound): PrivateText[] {
  // Or else one note, such as a language, would end research without questions for good.
  const isUsersSearch = outbound.kind === 'search' && isInUsersWords(state, outbound.text);
  const own = [kindFrom(outbound), outbound.nearby && NEARBY, isUsersSearch && MEMORY];
  const mayGo = (kind: string): boolean =>
    kind !== LOCAL_ONLY && (outbound.kind === 'team' || (own.includes(kind) && kind !== PRIVATE));
  return heldText(state, chosenAt).filter(({ kind }) => !mayGo(kind));
}

function isKnown(journal: Journal, state: RunState, { input }: Step, { address }: Outbound): boolean {
  if (address === undefined) return false;
  const typed = input?.kind === 'tool' && isRecord(input.arguments) && input.arguments.url;
  const spellings = typeof typed === 'string' ? [address, typed] : [address];
  if (isKnownIn(state, spellings)) return true;
  return journal.turnsBefore(state.start.chat_id, state.start.at, TURNS_SEARCHED).some((turn) => {
    const earlier = foldTurn(journal, turn);
    return earlier !== undefined && isKnownIn(earlier, spellings);
  });
}

/**
 * What the user must approve before the call runs: `own`, the skill's own preview, unless private text could leave.
 * Fails where local-only text could.
 */
export function previewOfSending(
  journal: Journal,
  state: RunState,
  task: Task,
  step: Step,
  outbound: Outbound,
  own: Preview | undefined,
): Preview | undefined {
  // A stand-in passes on its task as that was sent.
  const held = atRisk(state, isStandIn(state.agents.get(task.agentId)) ? task.seq : step.seq, outbound);
  if (held.length === 0 || isKnown(journal, state, step, outbound)) return own;
  const { kind, host, text } = outbound;
  const kept = held.find((one) => one.kind === LOCAL_ONLY);
  if (kept) throw new ProblemError(keptHere(kept, host));
  const shown: Preview = own ?? {
    title: `${TITLES[kind]} ${host}`,
    format: kind === 'tool' ? 'json' : 'text',
    body: text,
    scope: hostScope(host),
  };
  const warning = `This chat holds private text, from ${held[0]?.from}, and this call could send it to ${host}.`;
  return {
    ...shown,
    // A skill's own preview may leave arguments out.
    ...(shown.format !== 'command' && kind === 'tool' && { format: 'json', body: text }),
    sends_to: host,
    note: [warning, shown.note].filter(Boolean).join(' '),
    unprotected: true,
  };
}

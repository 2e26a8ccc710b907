import type { RunEvent } from '../../protocol/events/events';
import {
  Destination,
  NEARBY,
  PRIVATE,
  PrivateText,
  READ_NOTHING,
  ResultOrigin,
} from '../../protocol/events/private-text';
import { USER } from '../../protocol/hiacp';
import { splitMessage } from '../files/attached';
import { textOf } from '../messages';
import { type RunState, runPart } from '../run/run-state';
import { isStandIn } from '../team/agents';

/** The kind of the text that comes back from there. Undefined for public text. */
export function kindFrom({ kind, host, nearby, relays }: Destination): string | undefined {
  if (kind === 'tool') return PRIVATE;
  if (kind === 'agent' || kind === 'team') return `${kind} ${host}`;
  return nearby && !relays ? NEARBY : undefined;
}

/** What a skill call has brought into its run. A result is private unless the call said otherwise before it ran. */
function broughtBy(
  skill: string,
  origin: ResultOrigin | undefined,
  errorCode?: string,
): PrivateText | undefined {
  if (origin === 'none' || (errorCode !== undefined && READ_NOTHING.includes(errorCode))) return undefined;
  const kind = origin ? kindFrom(origin) : PRIVATE;
  if (kind === undefined) return undefined;
  return {
    kind,
    from: origin && origin.kind !== 'tool' ? origin.host : `the result of ${skill.slice(0, 200)}`,
  };
}

function broughtIn(event: RunEvent, state: RunState): PrivateText | undefined {
  if (event.type === 'private_read') return event.text;
  if (event.type === 'message') {
    const hasFiles = event.message.sender_id === USER && splitMessage(textOf(event.message)).files.length > 0;
    return hasFiles ? { kind: PRIVATE, from: 'an attached file' } : undefined;
  }
  if (event.type !== 'step_finished') return undefined;
  const task = state.taskOf(event);
  const { input, origin } = task?.steps.get(event.step_id) ?? {};
  if (!task || input?.kind !== 'tool' || !input.skill) return undefined;
  // All of a stand-in's steps are with the one agent outside.
  const outside =
    isStandIn(state.agents.get(task.agentId)) && ([...task.steps.values()][0]?.origin ?? 'none');
  const { outcome } = event;
  return broughtBy(
    input.name,
    outside || origin,
    outcome.kind === 'error' ? outcome.problem.code : undefined,
  );
}

/** The first text of each kind that came into the run, and when. */
export const privateTextOf = runPart(
  ({ private_text = [] }) => {
    const held = new Map<string, PrivateText & { seq: number }>();
    for (const text of private_text) if (!held.has(text.kind)) held.set(text.kind, { ...text, seq: 1 });
    return held;
  },
  (held, event, state) => {
    const text = broughtIn(event, state);
    if (text && !held.has(text.kind)) held.set(text.kind, { ...text, seq: event.seq });
  },
);

/** The private text that the run held before the event `seq`. */
export function heldText(state: RunState, seq = Infinity): PrivateText[] {
  return [...privateTextOf(state).values()].flatMap(({ kind, from, seq: at }) =>
    at < seq ? { kind, from } : [],
  );
}

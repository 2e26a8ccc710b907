// Messages, approvals and events as clients get them. Hermes' fields come first in each.
import { decisionsFor } from '../../domain/run/approvals';
import type { Approval } from '../../protocol/events/approval';
import type { FeedEntry, FeedPlace, Spoken } from '../../protocol/views/feed';
import { iso } from './tool';

type Place = Pick<FeedPlace, 'run_id' | 'team_name'>;

export function messageOf(entry: FeedEntry<Spoken>): object {
  const { role, content, at, run_id } = entry;
  const turn = role === 'assistant' && {
    agent_id: entry.agent_id ?? entry.to,
    status: entry.status,
    warnings: entry.warnings,
  };
  return { role, content, timestamp: iso(at), run_id, ...turn };
}

/** To supply a lost result takes a text, for which permissions_respond has no argument. Only a person allows a payment. */
export const decisionsOf = (approval: Approval): string[] =>
  approval.payment ? ['deny'] : decisionsFor(approval).filter((one) => one !== 'supply');

export function approvalOf(approval: Approval, place: Place, at: number, session_key: string): object {
  const { approval_id, kind, agent_id, skill, preview } = approval;
  return {
    approval_id,
    // The name under which permissions_respond takes it.
    id: approval_id,
    session_key,
    created_at: iso(at),
    run_id: place.run_id,
    team: place.team_name,
    agent_id,
    skill,
    kind,
    preview,
    decisions: decisionsOf(approval),
  };
}

export function eventOf(entry: FeedEntry, session_key: string): { cursor: number } {
  const { cursor, type, run_id } = entry;
  const common = { cursor, type, session_key, run_id };
  const payload =
    type === 'message'
      ? { ...messageOf(entry), message_id: String(cursor) }
      : type === 'approval_requested'
        ? approvalOf(entry.approval, entry, entry.at, session_key)
        : { approval_id: entry.approval_id, decision: entry.decision };
  return { ...common, ...payload };
}

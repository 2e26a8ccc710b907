// The feed is read by MCP clients, whose models may run anywhere.
import { privateTextOf } from '../../../domain/features/private-text';
import { RunState } from '../../../domain/run/run-state';
import type { Journal } from '../../../journal/journal';
import { LOCAL_ONLY } from '../../../protocol/events/private-text';
import type { FeedEntry, FeedItem } from '../../../protocol/views/feed';
import { localPathsOf } from './local-paths';

const WITHHELD = '[Muster withholds this, because the chat has read a local-only file.]';

/** Only a run of a team with such paths is read whole. */
export function holdsLocalOnly(journal: Journal, runId: string): boolean {
  const state = RunState.from(journal.events(runId, 0, 1));
  return privateTextOf(localPathsOf(state.start) ? RunState.from(journal.events(runId)) : state).has(
    LOCAL_ONLY,
  );
}

function withheld<Item extends FeedItem>(entry: FeedEntry<Item>): FeedEntry<Item> {
  const item: FeedItem = entry;
  if (item.type === 'message') return { ...entry, content: WITHHELD, warnings: undefined };
  if (item.type === 'approval_resolved') return entry;
  const preview = { title: item.approval.skill, format: 'text', body: WITHHELD, scope: '' };
  return { ...entry, approval: { ...item.approval, preview } };
}

/** Entries keep their places, so that cursors hold. */
export function withoutLocalOnly<Item extends FeedItem>(
  journal: Journal,
  entries: FeedEntry<Item>[],
): FeedEntry<Item>[] {
  const kept = [...new Set(entries.map(({ run_id }) => run_id))].filter((id) => holdsLocalOnly(journal, id));
  return entries.map((entry) => (kept.includes(entry.run_id) ? withheld(entry) : entry));
}

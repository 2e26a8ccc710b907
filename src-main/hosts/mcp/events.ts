// The tools that follow the feed.
import { NoticeWait } from '../../domain/notice-wait';
import { describeProblem, toProblem } from '../../domain/problem';
import type { FeedEntry, FeedScope } from '../../protocol/views/feed';
import { tell } from '../cli/output';
import { eventOf } from './shapes';
import type { TeamAccess } from './team-access';
import { READS, clamped, optionalText, tool } from './tool';

const AFTER_CURSOR = clamped('The cursor of the last event that you have seen', 0, 0, 1e18);
const SESSION_FILTER = optionalText('Only this conversation');

async function scopeOf(access: TeamAccess, sessionKey: string | undefined): Promise<FeedScope> {
  if (!sessionKey) return access.scope;
  const { team_path, chat_id } = await access.directory.find(sessionKey);
  return { team_path, chat_id };
}

/** A turn that was cut off by the end of its server would never end, so it goes on once a client asks after it. */
function reader(
  access: TeamAccess,
  scope: FeedScope,
  after: number,
): (limit: number) => Promise<FeedEntry[]> {
  const tried = new Set<string>();
  return async (limit) => {
    for (const runId of await access.resumable(scope)) {
      if (tried.has(runId)) continue;
      tried.add(runId);
      await access
        .resumeIfIdle(runId)
        .catch((error: unknown) => tell(`Run ${runId} cannot go on. ${describeProblem(toProblem(error))}`));
    }
    return access.api.call('feed.read', { ...scope, after, limit });
  };
}

export const events_poll = tool({
  description:
    'Get the events after a cursor, without waiting: message, approval_requested and approval_resolved. ' +
    'Cursors stay valid across restarts.',
  annotations: READS,
  input: { after_cursor: AFTER_CURSOR, session_key: SESSION_FILTER, limit: clamped('1 to 200', 20, 1, 200) },
  async run({ after_cursor, session_key, limit }, { access }) {
    const entries = await reader(access, await scopeOf(access, session_key), after_cursor)(limit);
    const events = [];
    for (const entry of entries) events.push(eventOf(entry, await access.directory.keyOf(entry)));
    return { events, next_cursor: entries.at(-1)?.cursor ?? after_cursor };
  },
});

export const events_wait = tool({
  description:
    'Wait for the next event after a cursor. Answer an approval_requested with permissions_respond. ' +
    'A message with role "assistant" ends the team’s turn. After a time-out, call again with the same cursor.',
  annotations: READS,
  input: {
    after_cursor: AFTER_CURSOR,
    session_key: SESSION_FILTER,
    timeout_ms: clamped('0 to 300000', 30_000, 0, 300_000),
  },
  async run({ after_cursor, session_key, timeout_ms }, { access, signal }) {
    const deadline = performance.now() + timeout_ms;
    const read = reader(access, await scopeOf(access, session_key), after_cursor);
    const wait = new NoticeWait(access.api, ({ type }) => type === 'run', signal);
    try {
      for (;;) {
        const [entry] = await read(1);
        if (entry) return { event: eventOf(entry, await access.directory.keyOf(entry)) };
        const left = deadline - performance.now();
        if (left <= 0 || signal.aborted) return { event: null, reason: 'timeout' };
        await wait.changed(left);
      }
    } finally {
      wait.close();
    }
  },
});

// What runs changed in files, and taking it back, on a thread of its own. An undo, a redo and an apply are steps in the
// same record as an agent's, which is why each can be taken back. A fork's copy is one generation of the history, less
// the changes of steps that had not ended.
import { fail } from '../../../domain/problem';
import { mapValues } from '../../../domain/record';
import { versionsBytes } from '../../../workspace/versions/layout';
import type { Core } from '../../core';
import type { Feature, Prefixed } from '../../feature';
import { agentCalls } from './agent-calls';
import type { CopyOrder, Places } from './copies';
import type { VersionJobs } from './jobs';
import { inChatsCopy, undoneInChat, withCopies } from './places';
import { serverInCopy } from './servers';

type Parts = Pick<Core, 'home' | 'store' | 'runs' | 'notices' | 'threads' | 'agentSetup'>;

/** What other features can ask of file versions. */
export interface Copies {
  versions: VersionJobs;
  /** Gives `begin` the places of a run's own copies. It must put the run in the journal, or the copies are deleted. */
  within<T>(runId: string, order: CopyOrder, begin: (places: Places) => T | Promise<T>): Promise<T>;
}

/** A run's changes to files, undoing them, and the copies that forks and checks work in. */
export function changes(given: Parts): Feature<Prefixed<'changes'>> & { copies: Copies } {
  const { home, runs, notices, threads } = given;
  const versions: VersionJobs = threads.own('features/changes');
  const parts = { ...given, versions };
  const runOf = (run_id: string) => ({ run_id, is_over: runs.summary(run_id).status !== 'running' });
  return {
    copies: { versions, within: (runId, order, begin) => withCopies(parts, runId, order, begin) },
    calls: agentCalls(parts, versions),
    commands: {
      'changes.list': ({ run_id }) => versions.ask('list', runOf(run_id)),
      'changes.diff': (input) => versions.ask('diff', input),
      'changes.compare': ({ a, b }) => versions.ask('compare', { a: runOf(a), b: runOf(b) }),
      async 'changes.restore'(request) {
        const { run_id, dry_run } = request;
        if (!runOf(run_id).is_over)
          fail('conflict', `Run ${run_id} is still going on.`, {
            hint: 'Stop it first. No file was touched.',
            command: `muster stop ${run_id}`,
          });
        try {
          return await versions.ask('restore', request);
        } finally {
          if (!dry_run) notices.post({ type: 'changes', run_id });
        }
      },
    },
    async beforeStart(place, { chat_id }) {
      const moved = await inChatsCopy(parts, place, chat_id);
      const undone = await undoneInChat(parts, chat_id);
      return { ...moved, ...(undone.length > 0 && { undone }) };
    },
    async beforeResume(runId, { copied_from }) {
      if (copied_from) await versions.ask('restoreCopies', runId);
    },
    skillSetup: ({ mcp_servers, copied_from, workspace }) => ({
      mcp_servers: mapValues(mcp_servers, (server) => serverInCopy(server, copied_from, workspace)),
    }),
    async runsDeleted(runIds, reclaimed) {
      // On a full disk this needs the room that the journal gave back. A later deletion tries again.
      await reclaimed;
      return versionsBytes(home) > 0 ? versions.ask('sweep', runIds).catch(() => 0) : 0;
    },
  };
}

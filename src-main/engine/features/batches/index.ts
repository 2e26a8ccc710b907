// A batch's rows are a table of the journal. A row's key is a hash of what it asks, and its run's id derives from the
// key and the attempt: whoever goes on with the batch finds that run or starts it, so no row is lost or done twice. The
// row keeps a copy of its run's result, from which a thread writes the whole file anew. One host has a batch at a time,
// by the same claim as a run.
import { existsSync } from 'node:fs';
import { isBatchChat } from '../../../domain/batches';
import { fail } from '../../../domain/problem';
import { batchScopeOf } from '../../../domain/features/batch-scope';
import { omit } from '../../../domain/record';
import { prefixEntry } from '../../../domain/run/approvals';
import type { StoredBatch } from '../../../journal/features/batches';
import type { Output, ParsedInput } from '../../../protocol/api';
import type { Batch } from '../../../protocol/views/batch';
import type { Feature, Prefixed } from '../../feature';
import { PassTo } from '../../other-hosts';
import { realPath } from '../../teams/teams';
import { allowedAs } from '../skills/allow-list';
import { openBatch } from './open';
import { onThread, saveResults } from './out-file';
import type { Parts } from './parts';
import { freePath, wholePath } from './paths';
import { viewOfRow } from './rows';
import { Runner } from './runner';

/** Another host tells this one nothing of its batch, so a view that has asked is told to ask again. */
const FOLLOW_MS = 500;

function viewOf({ store, notices }: Parts, stored: StoredBatch): Batch {
  const { owner, stretch, ...batch } = omit(stored, 'isFolder', 'isWhole', 'fields', 'written');
  const { batches, claims } = store;
  const totals = batches.totals(batch.batch_id);
  const live = batches.liveOwnerOf(stored);
  if (!live) return { ...batch, ...totals, state: (owner ?? stretch) ? 'interrupted' : 'idle' };
  if (live !== claims.hostId) setTimeout(() => notices.post({ type: 'batches' }), FOLLOW_MS).unref();
  const { waiting, started } = stretch?.first
    ? batches.totals(batch.batch_id, stretch.first).counts
    : totals.counts;
  const ended = (stretch?.left ?? 0) - waiting - started;
  const isTimed = stretch && !stretch.pausing && ended > 1 && waiting + started > 0;
  const seconds_left = isTimed
    ? (((Date.now() - stretch.began_at) / ended) * (waiting + started)) / 1000
    : undefined;
  return {
    ...batch,
    ...totals,
    state: stretch?.pausing ? 'pausing' : 'running',
    seconds_left,
  };
}

/** A run of a team for each row of a file. */
export function batches(parts: Parts): Feature<Prefixed<'batch'>> {
  const { store, notices, runs, api } = parts;
  const runners = new Map<string, Runner>();
  const working = new Set<Promise<void>>();
  /** By batch, what a person has allowed for all of its rows. */
  const granted = new Map<string, string[]>();
  let isClosed = false;
  const view = (id: string): Batch => viewOf(parts, store.batches.get(id));

  /** Undefined if this host has the batch, or none has. */
  function toOwner(id: string): PassTo | undefined {
    const owner = store.batches.liveOwnerOf(store.batches.get(id));
    return owner && owner !== store.claims.hostId ? new PassTo(owner) : undefined;
  }

  async function run(order: ParsedInput<'batch.run'>): Promise<Output<'batch.run'> | PassTo> {
    const { batch_id: id, again } = order;
    if (!store.batches.get(id).isWhole) await openBatch(parts, store.batches.get(id));
    if (store.batches.claim(id)) {
      if (again === 'all') fail('conflict', 'The batch is running.', { hint: 'Pause it first.' });
      if (again === 'failed') await runners.get(id)?.requeue(order);
      return (again === 'failed' && toOwner(id)) || { ...view(id), began: false };
    }
    try {
      const runner = await Runner.prepare(parts, store.batches.get(id), order, granted.get(id) ?? []);
      await runner.requeue(order);
      if (isClosed) fail('run_not_active', 'Muster is closing.');
      runners.set(id, runner);
      const work = runner.work().then(() => {
        if (runners.get(id) === runner) runners.delete(id);
        working.delete(work);
      });
      working.add(work);
    } catch (error) {
      if (!isClosed) store.batches.release(id);
      throw error;
    }
    return { ...view(id), began: true };
  }

  async function allow({ batch_id, approval_id }: ParsedInput<'batch.allow'>): Promise<null> {
    const state = runs.stateOf(store.journal.runOfApproval(approval_id));
    const approval = state.approvals.get(approval_id);
    const scope = approval && batchScopeOf(approval);
    if (!approval || !scope) fail('bad_input', 'This call is asked about each time.');
    const { agent_id: id, skill } = approval;
    const name = scope.prefix
      ? prefixEntry(skill, scope.prefix)
      : (allowedAs(state.agents.get(id) ?? { id }, skill) ?? skill);
    await api.call('approval.respond', { approval_id, decision: 'allow-once' });
    granted.set(batch_id, [...(granted.get(batch_id) ?? []), name]);
    runners.get(batch_id)?.allow([name]);
    return null;
  }

  function pause({ batch_id: id, now }: ParsedInput<'batch.pause'>): null {
    const { stretch } = store.batches.get(id);
    if (stretch && runners.has(id)) store.batches.change(id, { stretch: { ...stretch, pausing: true } });
    runners.get(id)?.pause(now);
    notices.post({ type: 'batches' });
    return null;
  }

  const runnerOf = (runId: string): Runner | undefined => [...runners.values()].find((one) => one.has(runId));

  return {
    commands: {
      'batch.preview': ({ source, sheet }) =>
        onThread(parts, (thread) => thread.ask('preview', { source: wholePath(source), sheet })),
      async 'batch.open'(input) {
        const { id, ...changes } = await openBatch(parts, input).finally(() =>
          notices.post({ type: 'batches' }),
        );
        return { batch: view(id), ...changes };
      },
      async 'batch.run'(order) {
        const outcome = await run(order);
        notices.post({ type: 'batches', team_path: store.batches.get(order.batch_id).team_path });
        return outcome;
      },
      'batch.pause': (input) => toOwner(input.batch_id) ?? pause(input),
      'batch.allow': (input) => toOwner(input.batch_id) ?? allow(input),
      'batch.list': ({ team_path }) => store.batches.of(realPath(team_path)).map((one) => viewOf(parts, one)),
      'batch.get': ({ batch_id }) => view(batch_id),
      'batch.rows': ({ batch_id, only: state, offset, limit }) =>
        store.batches.rows(batch_id, { state, offset, limit }).map((row) => viewOfRow(parts, batch_id, row)),
      async 'batch.save'({ batch_id, format }) {
        const { out, written } = store.batches.get(batch_id);
        const path = freePath(out, '', format, (one) => Boolean(written[one]?.length) || !existsSync(one));
        await onThread(parts, (thread) => saveResults(parts, thread, batch_id, path));
        return path;
      },
      async 'batch.remove'({ batch_id }) {
        if (store.batches.claim(batch_id))
          fail('conflict', 'The batch is running.', { hint: 'Pause it first.' });
        try {
          const run_ids = store.batches.runsOf(batch_id);
          if (run_ids.length > 0) await api.call('run.delete', { which: { run_ids } });
          store.batches.remove(batch_id);
        } finally {
          store.batches.release(batch_id);
          notices.post({ type: 'batches' });
        }
        return null;
      },
    },

    ownRuns: { startedBy: ['batch.run'] },
    committed({ id, state }, events) {
      if (!isBatchChat(state.start.chat_id)) return;
      if (events.some((event) => event.type === 'approval_resolved' && event.decision === 'allow-always'))
        setImmediate(() => runnerOf(id)?.allow([]));
      if (events.some(({ type }) => type.startsWith('approval_'))) runnerOf(id)?.notice();
    },
    released: ({ id }) => runnerOf(id)?.notice(),

    beforeTeamRemoval(path) {
      if (store.batches.of(path).some((one) => store.batches.liveOwnerOf(one)))
        fail('conflict', 'A batch of this team is running.', { hint: 'Pause it first.' });
    },
    async runsDeleted(_, reclaimed) {
      await reclaimed;
      store.batches.forgetThoseWithoutRuns();
      notices.post({ type: 'batches' });
    },
    closing() {
      isClosed = true;
      for (const runner of runners.values()) runner.pause(true);
    },
    close: () => Promise.all(working),
  };
}

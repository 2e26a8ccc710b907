import { isDeepStrictEqual } from 'node:util';
import { wordsOf } from '../../../domain/secrets/names';
import { counted } from '../../../domain/words/figures';
import type { TeamDocument } from '../../../protocol/api';
import type { Team } from '../../../protocol/team/team';
import { TRACE_FILES } from '../../../protocol/views/trace-format';
import { exportTeam } from '../../../team-files/export/runnable-file';
import { slugOf } from '../../../team-files/slug';
import type { Context, Handlers, Prefixed } from '../../feature';
import { newId } from '../../runs/commands';
import type { Job } from './transfers';

const IMPORTED = ' (imported)';

const MOST_LABELS = 8;

function noteOn(labels: string[]): string | undefined {
  if (labels.length === 0) return undefined;
  const names = [...new Set(labels.map((label) => wordsOf(label).toUpperCase()))];
  const listed = names.slice(0, MOST_LABELS).join(', ') + (names.length > MOST_LABELS ? ' and more' : '');
  return `The export leaves out ${counted(labels.length, 'secret')}: ${listed}.`;
}

/** A job that fails is over. */
async function withJob<T>({ clerk }: Context, job: Job, work: (job: Job) => Promise<T>): Promise<T> {
  try {
    return await work(job);
  } catch (error) {
    await clerk.end(job);
    throw error;
  }
}

/**
 * The window shows a run under its team, so an imported run gets one: untrusted, and with an empty workspace of its
 * own. The paths in the trace are never used, since they could name a team that is trusted here, or any folder.
 */
async function teamFor({ teams }: Context, pinned: Team): Promise<TeamDocument> {
  const { workspace: _elsewhere, ...rest } = pinned;
  const team = { ...rest, name: pinned.name.endsWith(IMPORTED) ? pinned.name : pinned.name + IMPORTED };
  for (const { path, name } of await teams.list()) {
    const known = name === team.name && (await teams.read(path));
    if (known && !known.trusted && isDeepStrictEqual(known.team, team)) return known;
  }
  return teams.import('imported.team.yaml', exportTeam(team, 'yaml'));
}

export const traceFileCommands: Handlers<Prefixed<'export' | 'import'>> = {
  async 'export.begin'(context, { run_id, format, content = false }) {
    const { runtime, store, secrets, clerk } = context;
    const run = runtime.summary(run_id);
    const [start] = store.journal.events(run_id, 0, 1);
    // What another's team refers to is not looked up in this machine's environment.
    const known = secrets.known(start?.type === 'run_started' && !start.imported ? start : null);
    const job = clerk.start();
    const { team_name, labels } = await withJob(context, job, () =>
      job.call('beginExport', { run, format, content, secrets: known }),
    );
    return {
      job_id: job.id,
      file_name: `${slugOf(team_name)}-${run_id}${TRACE_FILES[format].ending}`,
      note: noteOn(labels),
    };
  },

  'export.next': (context, { job_id }) =>
    withJob(context, context.clerk.find(job_id), async (job) => {
      const piece = await job.call('nextPiece');
      if (piece === null) await context.clerk.end(job);
      return piece;
    }),

  'import.begin': ({ clerk }) => ({ job_id: clerk.start().id }),

  'import.add': (context, { job_id, text }) =>
    withJob(context, context.clerk.find(job_id), (job) => job.call('addPiece', text)),

  'import.end': (context, { job_id }) =>
    withJob(context, context.clerk.find(job_id), async (job) => {
      const { path, workspace } = await teamFor(context, await job.call('endReading'));
      const run_id = newId();
      await job.call('store', run_id, { chat_id: newId(), team_path: path, workspace });
      await context.clerk.end(job);
      context.runtime.notices.runChanged(run_id);
      return context.runtime.summary(run_id);
    }),
};

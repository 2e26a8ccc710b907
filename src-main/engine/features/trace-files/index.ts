import { isDeepStrictEqual } from 'node:util';
import { newId } from '../../../bus/ids';
import { wordsOf } from '../../../domain/secrets/names';
import { counted } from '../../../domain/words/figures';
import type { TeamDocument } from '../../../protocol/api';
import type { Team } from '../../../protocol/team/team';
import { TRACE_FILES } from '../../../protocol/views/trace-format';
import { exportTeam } from '../../../team-files/export/runnable-file';
import { slugOf } from '../../../team-files/slug';
import type { Core } from '../../core';
import type { Feature, Prefixed } from '../../feature';
import { Teams } from '../../teams/teams';
import { Transfers } from './transfers';

type Parts = Pick<Core, 'store' | 'teams' | 'secrets' | 'runs' | 'notices' | 'threads'>;

const IMPORTED = ' (imported)';

const MOST_LABELS = 8;

function noteOn(labels: string[]): string | undefined {
  if (labels.length === 0) return undefined;
  const names = [...new Set(labels.map((label) => wordsOf(label).toUpperCase()))];
  const listed = names.slice(0, MOST_LABELS).join(', ') + (names.length > MOST_LABELS ? ' and more' : '');
  return `The export leaves out ${counted(labels.length, 'secret')}: ${listed}.`;
}

/**
 * The window shows a run under its team, so an imported run gets one: untrusted, and with an empty workspace of its
 * own. The paths in the trace are never used, since they could name a team that is trusted here, or any folder.
 */
async function teamFor(teams: Teams, pinned: Team): Promise<TeamDocument> {
  const { workspace: _elsewhere, ...rest } = pinned;
  const team = { ...rest, name: pinned.name.endsWith(IMPORTED) ? pinned.name : pinned.name + IMPORTED };
  for (const { path, name } of await teams.list()) {
    const known = name === team.name && (await teams.read(path));
    if (known && !known.trusted && isDeepStrictEqual(known.team, team)) return known;
  }
  return teams.import('imported.team.yaml', exportTeam(team, 'yaml'));
}

/** Exporting a run as a file, and importing one. */
export function traceFiles({
  store,
  teams,
  secrets,
  runs,
  notices,
  threads,
}: Parts): Feature<Prefixed<'export' | 'import'>> {
  const transfers = new Transfers(threads);
  return {
    commands: {
      async 'export.begin'({ run_id, format, content = false }) {
        const run = runs.summary(run_id);
        const start = store.journal.startOf(run_id);
        // What another's team refers to is not looked up in this machine's environment.
        const known = secrets.known(start.imported ? null : start);
        const job_id = transfers.begin();
        const { team_name, labels } = await transfers.with(job_id, ({ ask }) =>
          ask('beginExport', { run, format, content, secrets: known }),
        );
        return {
          job_id,
          file_name: `${slugOf(team_name)}-${run_id}${TRACE_FILES[format].ending}`,
          note: noteOn(labels),
        };
      },

      async 'export.next'({ job_id }) {
        const piece = await transfers.with(job_id, ({ ask }) => ask('nextPiece'));
        if (piece === null) await transfers.end(job_id);
        return piece;
      },

      'import.begin': () => ({ job_id: transfers.begin() }),
      'import.add': ({ job_id, text }) => transfers.with(job_id, ({ ask }) => ask('addPiece', text)),

      async 'import.end'({ job_id }) {
        const runId = newId();
        await transfers.with(job_id, async ({ ask }) => {
          const { path, workspace } = await teamFor(teams, await ask('endReading'));
          await ask('store', { runId, place: { chat_id: newId(), team_path: path, workspace } });
        });
        await transfers.end(job_id);
        notices.runChanged(runId);
        return runs.summary(runId);
      },
    },
  };
}

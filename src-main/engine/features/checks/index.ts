// Each trial is a run, journaled under a score. A host claims a score as it does a run, so that it goes on after a
// kill.
import { fail } from '../../../domain/problem';
import { compare } from '../../../domain/scores/statistics';
import { changeCheck, createCheck, findCheck, recordingPath } from '../../../team-files/checks';
import { slugOf } from '../../../team-files/slug';
import { type Feature, type Handlers, type Prefixed, withParts } from '../../feature';
import { realPath } from '../../teams/teams';
import { moveToTrash } from '../../teams/trash';
import { createWithCases, previewCases } from './case-files';
import { draftCheck, judge } from './expectations';
import type { Parts } from './parts';
import { completedRun, recordingText, secretsOf, wholeRun, writeRecording } from './recording-files';
import { LISTED_SCORES, checksWithRows, latestResults, viewOfScore } from './results';
import { Scoring } from './scoring';

const COMMANDS: Handlers<Prefixed<'check'>, Parts & { scoring: Scoring }> = {
  'check.list': (parts, { team_path }) => checksWithRows(parts, realPath(team_path)),

  async 'check.draft'(parts, { run_id, wrong }) {
    const check = draftCheck((await (wrong ? wholeRun : completedRun)(parts, run_id)).state);
    return wrong ? { ...check, expect: {} } : check;
  },

  async 'check.create'(parts, { run_id, check }) {
    const run = await completedRun(parts, run_id);
    const { path: team_path } = await parts.teams.read(run.state.start.team_path);
    const secrets = await secretsOf(parts, run);
    await secrets.search([check]);
    const text = recordingText(run, secrets);
    const safe = secrets.hide(check);
    const path = await createCheck(team_path, slugOf(safe.name), safe);
    await writeRecording(path, text);
    parts.notices.post({ type: 'checks', team_path });
    return { path, unmet: judge(check.expect, run.state, 0) };
  },

  'check.preview_cases': previewCases,

  async 'check.add'(parts, { team_path, check: given, cases, run_id }) {
    const { path: teamPath } = await parts.teams.read(team_path);
    const secrets = run_id === undefined ? undefined : await secretsOf(parts, await wholeRun(parts, run_id));
    await secrets?.search([given]);
    const check = secrets?.hide(given) ?? given;
    const path = await (cases
      ? createWithCases(parts, teamPath, check, cases)
      : createCheck(teamPath, slugOf(check.name), check));
    parts.notices.post({ type: 'checks', team_path: teamPath });
    return { path };
  },

  async 'check.change'({ notices }, { team_path, id, check, base }) {
    await changeCheck((await findCheck(realPath(team_path), id)).path, check, base);
    notices.post({ type: 'checks', team_path: realPath(team_path) });
    return null;
  },

  async 'check.record'(parts, { team_path, id, run_id }) {
    const { path } = await findCheck(realPath(team_path), id);
    const run = await completedRun(parts, run_id);
    await writeRecording(path, recordingText(run, await secretsOf(parts, run)));
    parts.notices.post({ type: 'checks', team_path: realPath(team_path) });
    return null;
  },

  async 'check.remove'({ home, notices }, { team_path, id }) {
    const { path, recorded } = await findCheck(realPath(team_path), id);
    await moveToTrash(home, path);
    if (recorded) await moveToTrash(home, recordingPath(path));
    notices.post({ type: 'checks', team_path: realPath(team_path) });
    return null;
  },

  'check.start': ({ scoring }, plan) => scoring.start(plan),
  'check.resume': ({ scoring }, { team_path }) => scoring.resume(realPath(team_path)),
  'check.stop': ({ scoring }, { team_path }) => scoring.stop(realPath(team_path)),
  'check.results': async (parts, { team_path }) => ({
    results: await latestResults(parts, team_path),
    running: parts.scoring.isRunning(realPath(team_path)),
  }),
  'check.scores': (parts, { team_path }) =>
    parts.store.scores.of(realPath(team_path), LISTED_SCORES).map((score) => viewOfScore(parts, score)),
  'check.score': (parts, { score_id, after }) => ({
    ...viewOfScore(parts, parts.store.scores.get(score_id)),
    trials: parts.store.scores.trials(score_id, after),
  }),
  'check.compare'({ store: { scores } }, { team_path, before, after }) {
    const foreign = [before, after].find((id) => scores.get(id).team_path !== realPath(team_path));
    if (foreign !== undefined) fail('not_found', `Score ${foreign} is of another team.`);
    return compare(scores.trials(before), scores.trials(after));
  },
};

/** A team's checks: saving them, running them live or from a recording, and their scores. */
export function checks(parts: Parts): Feature<Prefixed<'check'>> {
  const scoring = new Scoring(parts);
  return {
    commands: withParts({ ...parts, scoring }, COMMANDS),
    ownRuns: {
      startedBy: ['check.start', 'check.resume'],
      followedBy: ['check.stop', 'check.results'],
      isHere: (teamPath) => scoring.isRunning(teamPath),
    },
    runsDeleted: async () => parts.store.scores.forgetDeletedRuns(),
    closing: () => scoring.close(),
  };
}

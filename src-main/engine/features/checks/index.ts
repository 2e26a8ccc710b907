import { readFile, stat } from 'node:fs/promises';
import { writeWhole } from '../../../disk/write-whole';
import { ProblemError, fail, toProblem } from '../../../domain/problem';
import { RunState } from '../../../domain/run/run-state';
import type { ParsedInput } from '../../../protocol/api';
import type { Trial } from '../../../protocol/team/checks';
import type { RunEvent } from '../../../protocol/events/events';
import type { Check, CheckEntry } from '../../../protocol/team/checks';
import {
  changeCheck,
  createCheck,
  findCheck,
  listChecks,
  recordingPath,
  saving,
} from '../../../team-files/checks';
import type { FoundSecrets } from '../../../team-files/secrets/found-secrets';
import { slugOf } from '../../../team-files/slug';
import { hasSecretName } from '../../../workspace/guards/secret-files';
import { type Feature, type Handlers, type Prefixed, withParts } from '../../feature';
import { realPath } from '../../teams/teams';
import { moveToTrash } from '../../teams/trash';
import { Batches } from './batches';
import { draftCheck, judge } from './expectations';
import type { Parts } from './parts';
import { Playback } from './playback';
import { RECORDING_VERSION, Recording, recordingOf, upgradeRecording } from './recording';
import { runTrial } from './trial';

const MAX_RECORDING_BYTES = 32 * 1024 * 1024;
const RECORD_AGAIN = 'Run the check live, and keep that run as its recording.';

interface WholeRun {
  state: RunState;
  events: RunEvent[];
}

async function completedRun({ store: { journal } }: Parts, runId: string): Promise<WholeRun> {
  const { status } = journal.summary(runId);
  if (status !== 'completed') fail('bad_input', `A check needs a completed run, and this one is ${status}.`);
  const events = await journal.eventsInPages(runId);
  return { state: RunState.from(events), events };
}

/** Checks and recordings are shared with the team, so they hide what an export of the run hides. */
async function secretsOf({ secrets }: Parts, { state, events }: WholeRun): Promise<FoundSecrets> {
  const { searchRun } = await import('../../../team-files/secrets/in-run');
  return (await searchRun(events, secrets.known(state.start.team), false, hasSecretName)).secrets;
}

/** What a run that is played would hide, as far as can be told before it starts. */
async function secretsOfTeam({ secrets, teams }: Parts, teamPath: string): Promise<FoundSecrets> {
  const unfolded = await teams.unfold(await teams.readRunnable(teamPath));
  const found = new (await import('../../../team-files/secrets/found-secrets')).FoundSecrets(
    secrets.values(),
  );
  found.addWrittenIn(unfolded, 'possible');
  await found.search([unfolded]);
  return found;
}

function recordingText({ state, events }: WholeRun, secrets: FoundSecrets): string {
  const text = `${JSON.stringify(secrets.hide(recordingOf(state, events)), null, 1)}\n`;
  if (Buffer.byteLength(text) > MAX_RECORDING_BYTES)
    fail('too_large', `The run's replies take more than ${MAX_RECORDING_BYTES / 2 ** 20} MiB.`);
  return text;
}

function writeRecording(checkPath: string, text: string): Promise<void> {
  const path = recordingPath(checkPath);
  return saving(path, () => writeWhole(path, text));
}

async function readRecording({ path: checkPath, recorded, id }: CheckEntry): Promise<Recording> {
  const path = recordingPath(checkPath);
  const refuse = (cause: string): never => fail('bad_input', cause, { hint: RECORD_AGAIN });
  if (!recorded) refuse(`The check "${id}" has no recording.`);
  if ((await stat(path)).size > MAX_RECORDING_BYTES)
    refuse(`${path} is too large for a recording, which may have ${MAX_RECORDING_BYTES / 2 ** 20} MiB.`);
  const value: unknown = await readFile(path)
    .then((bytes) => JSON.parse(new TextDecoder().decode(bytes)))
    .catch((error: unknown) => refuse(`${path} cannot be read: ${toProblem(error).message}.`));
  if (Number(Object(value).version) > RECORDING_VERSION) refuse(`${path} is from a newer Muster.`);
  return Recording.safeParse(upgradeRecording(value)).data ?? refuse(`${path} is not a recording.`);
}

function checkIn({ check, problem }: CheckEntry): Check {
  if (check) return check;
  throw new ProblemError(problem ?? toProblem('The check cannot be read.'));
}

async function runCheck(parts: Parts, input: ParsedInput<'check.run'>, signal: AbortSignal): Promise<Trial> {
  const entry = await findCheck(realPath(input.team_path), input.id);
  const check = checkIn(entry);
  const playback = input.offline
    ? new Playback(await readRecording(entry), await secretsOfTeam(parts, input.team_path))
    : undefined;
  return runTrial(parts, check, input, signal, playback);
}

const COMMANDS: Handlers<Prefixed<'check'>, Parts & { batches: Batches }> = {
  'check.list': (_, { team_path }) => listChecks(realPath(team_path)),

  'check.draft': async (parts, { run_id }) => draftCheck((await completedRun(parts, run_id)).state),

  async 'check.create'(parts, { run_id, check }) {
    const run = await completedRun(parts, run_id);
    const { path: team_path } = await parts.teams.read(run.state.start.team_path);
    const secrets = await secretsOf(parts, run);
    await secrets.search([check]);
    const text = recordingText(run, secrets);
    const safe = secrets.hide(check);
    const path = await createCheck(team_path, slugOf(safe.name), safe);
    await writeRecording(path, text);
    parts.notices.post({ type: 'checks' });
    return { path, unmet: judge(check.expect, run.state, 0) };
  },

  async 'check.change'({ store, notices }, { team_path, id, check, base }) {
    await changeCheck((await findCheck(realPath(team_path), id)).path, check, base);
    store.checkResults.forget(realPath(team_path), id);
    notices.post({ type: 'checks' });
    return null;
  },

  async 'check.record'(parts, { team_path, id, run_id }) {
    const { path } = await findCheck(realPath(team_path), id);
    const run = await completedRun(parts, run_id);
    await writeRecording(path, recordingText(run, await secretsOf(parts, run)));
    parts.notices.post({ type: 'checks' });
    return null;
  },

  async 'check.remove'({ home, store, notices }, { team_path, id }) {
    const { path, recorded } = await findCheck(realPath(team_path), id);
    await moveToTrash(home, path);
    if (recorded) await moveToTrash(home, recordingPath(path));
    store.checkResults.forget(realPath(team_path), id);
    notices.post({ type: 'checks' });
    return null;
  },

  'check.run': (parts, input) =>
    parts.cancellations.run(input.ticket, (signal) => runCheck(parts, input, signal)),
  'check.start': ({ batches }, plan) => batches.start(plan),
  'check.stop': ({ batches }, { team_path }) => batches.stop(realPath(team_path)),
  'check.results': ({ batches }, { team_path }) => batches.results(team_path),
};

/** A team's checks: saving them, and running them live or from a recording. */
export function checks(parts: Parts): Feature<Prefixed<'check'>> {
  const batches = new Batches(parts, (input, signal) => runCheck(parts, input, signal));
  return {
    commands: withParts({ ...parts, batches }, COMMANDS),
    runsDeleted: async () => parts.store.checkResults.forgetDeletedRuns(),
    close: () => batches.close(),
  };
}

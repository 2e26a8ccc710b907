// Writing a run beside its check, and reading it back.
import { readFile, stat } from 'node:fs/promises';
import { writeWhole } from '../../../disk/write-whole';
import { fail, toProblem } from '../../../domain/problem';
import { RunState } from '../../../domain/run/run-state';
import type { RunEvent } from '../../../protocol/events/events';
import type { CheckEntry } from '../../../protocol/team/checks';
import { recordingPath, saving } from '../../../team-files/checks';
import type { FoundSecrets } from '../../../team-files/secrets/found-secrets';
import { hasSecretName } from '../../../workspace/guards/secret-files';
import type { Parts } from './parts';
import { Playback } from './playback';
import { RECORDING_VERSION, Recording, recordingOf, upgradeRecording } from './recording';

const MAX_RECORDING_BYTES = 32 * 1024 * 1024;
const RECORD_AGAIN = 'Run the check live, and keep that run as its recording.';

export interface WholeRun {
  state: RunState;
  events: RunEvent[];
}

export async function wholeRun({ store: { journal } }: Parts, runId: string): Promise<WholeRun> {
  const events = await journal.eventsInPages(runId);
  return { state: RunState.from(events), events };
}

export function completedRun(parts: Parts, runId: string): Promise<WholeRun> {
  const { status } = parts.store.journal.summary(runId);
  if (status !== 'completed') fail('bad_input', `A check needs a completed run, and this one is ${status}.`);
  return wholeRun(parts, runId);
}

/** Checks and recordings are shared with the team, so they hide what an export of the run hides. */
export async function secretsOf({ secrets }: Parts, { state, events }: WholeRun): Promise<FoundSecrets> {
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

export function recordingText({ state, events }: WholeRun, secrets: FoundSecrets): string {
  const text = `${JSON.stringify(secrets.hide(recordingOf(state, events)), null, 1)}\n`;
  if (Buffer.byteLength(text) > MAX_RECORDING_BYTES)
    fail('too_large', `The run's replies take more than ${MAX_RECORDING_BYTES / 2 ** 20} MiB.`);
  return text;
}

export function writeRecording(checkPath: string, text: string): Promise<void> {
  const path = recordingPath(checkPath);
  return saving(path, () => writeWhole(path, text));
}

async function readRecording({ path: checkPath, recorded, id, check }: CheckEntry): Promise<Recording> {
  const path = recordingPath(checkPath);
  const refuse = (cause: string): never => fail('bad_input', cause, { hint: RECORD_AGAIN });
  if (check?.cases) fail('bad_input', `The check "${id}" has a table of cases, so it runs only live.`);
  if (!recorded) refuse(`The check "${id}" has no recording.`);
  if ((await stat(path)).size > MAX_RECORDING_BYTES)
    refuse(`${path} is too large for a recording, which may have ${MAX_RECORDING_BYTES / 2 ** 20} MiB.`);
  const value: unknown = await readFile(path)
    .then((bytes) => JSON.parse(new TextDecoder().decode(bytes)))
    .catch((error: unknown) => refuse(`${path} cannot be read: ${toProblem(error).message}.`));
  if (Number(Object(value).version) > RECORDING_VERSION) refuse(`${path} is from a newer Muster.`);
  return Recording.safeParse(upgradeRecording(value)).data ?? refuse(`${path} is not a recording.`);
}

export async function playbackOf(parts: Parts, teamPath: string, entry: CheckEntry): Promise<Playback> {
  return new Playback(await readRecording(entry), await secretsOfTeam(parts, teamPath));
}

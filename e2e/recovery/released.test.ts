// Data that release 5cf87e0 wrote: a data folder with five runs, a team with a check, and an exported trace.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { expect, onTestFinished, test } from 'vitest';
import { importTrace } from '../../src-main/domain/trace-file';
import { openEngine } from '../kit/engine-driver';
import { expectEveryRequestEndedOnce } from '../kit/events';
import { copyReleasedData } from '../kit/released-data';
import { runCheck } from '../kit/run-check';
import { type Script, startModel } from '../kit/scripted-model';
import { tempFolder } from '../kit/temporary';

const [FIRST, SECOND, FORK] = ['c56580eba2dc', 'a3158eafb552', 'e6c8d5e01f70'];
const [PAUSED, KILLED] = ['8f3ae0995dbf', '8d068ce2c948'];
const EVENT_COUNTS = { [FIRST]: 21, [SECOND]: 21, [FORK]: 22, [PAUSED]: 13, [KILLED]: 9 };

/** Every call that asks for a tool is in the journal already, so only answers are left to give. */
const script: Script = ({ agent, results }) =>
  agent === 'pm' ? `Heard: ${JSON.parse(results[0]).response}` : `${agent} is done`;

/** An engine on a copy of the data, in which the placeholders name the copy's folder and a scripted model. */
async function openReleased() {
  const folder = tempFolder();
  const model = await startModel(script, { models: { m: ['completion', 'tools'] } });
  onTestFinished(() => model.close());
  const home = await copyReleasedData(folder, model.url);
  const path = join(folder, 'bar.team.yaml');
  const read = (name: string) => readFileSync(join(folder, name), 'utf8');
  return { ...(await openEngine(home, path)), path, model, read };
}

test('the runs, the team, the check and the trace of a release open whole', async () => {
  const { api, events, state, path, model, read } = await openReleased();
  for (const run of JSON.parse(read('runs.json'))) {
    expect(await api.call('run.get', { run_id: run.run_id })).toMatchObject(run);
    expect(await events(run.run_id)).toHaveLength(EVENT_COUNTS[run.run_id]);
    expect((await state(run.run_id)).lastSeq).toBe(EVENT_COUNTS[run.run_id]);
  }
  for (const run_id of [FIRST, SECOND, FORK]) expectEveryRequestEndedOnce(await events(run_id));
  expect(await api.call('chat.list', { team_path: path })).toHaveLength(4);

  const team = JSON.parse(read('bar.team.yaml'));
  expect(await api.call('team.open', { path })).toMatchObject({ trusted: true, issues: [], team });

  const check = await runCheck(api, { team_path: path, id: 'finds-the-binder', offline: true });
  expect(check).toMatchObject({ verdict: 'passed', failures: [], drifts: [] });

  const imported = await importTrace(api, Readable.from([read('first-run.events.jsonl')]));
  expect((await events(imported.run_id)).slice(1)).toEqual((await events(FIRST)).slice(1));
  expect(model.calls).toEqual([]);
});

test('its paused run and its killed run finish, and repeat no finished step', async () => {
  const { api, approvals, finish, model, read } = await openReleased();
  const [{ approval_id, run_id }] = await approvals(1);
  expect(run_id).toBe(PAUSED);
  await api.call('approval.respond', { approval_id, decision: 'allow-once' });
  await api.call('run.resume', { run_id: PAUSED });
  expect(await finish(PAUSED)).toMatchObject({ status: 'completed', answer: 'Heard: writer is done' });
  expect(read('work/out.md')).toBe('High water at six.');

  await api.call('run.resume', { run_id: KILLED });
  expect(await finish(KILLED)).toMatchObject({ status: 'completed', answer: 'Heard: slow is done' });
  expect(model.calls.map(({ agent }) => agent)).toEqual(['writer', 'pm', 'slow', 'pm']);
});

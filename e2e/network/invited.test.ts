import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { replyTo } from '../../src-main/bus/ids';
import { inform } from '../../src-main/domain/messages';
import { cliDriver } from '../kit/cli-driver';
import { enrol, invite, rawPeer, startRelay, statusOf } from '../kit/clients/wire';
import { startTeam } from '../kit/engine-driver';
import { IS_WINDOWS } from '../kit/processes';
import { MARK_SKILL, provider, writeFolder } from '../kit/samples/standalone-folders';
import { type Script, ask, call, startModel } from '../kit/scripted-model';
import { needs } from '../kit/system';

const asking =
  (id: string): Script =>
  ({ agent, results }) => {
    if (agent === 'spare') return 'The spare did it.';
    return results[0] ? `Report: ${JSON.parse(results[0]).response}` : [ask(id, 'A private task.')];
  };

test('an invited agent joins in one command, loses nothing with its connection, and can be revoked', async () => {
  const b = await startTeam({ agents: ['pm'] }, asking('far'));
  const ownModel = await startModel(({ results }) => (results[0] ? `Done: ${results[0]}` : [call('mark')]));
  onTestFinished(() => ownModel.close());
  const [there, thief] = [cliDriver(), cliDriver()];
  const config = { agent: { name: 'Far', description: 'Marks things.' }, ...provider(ownModel.url) };
  const folder = writeFolder(join(there.folder, 'far'), config, { 'skills/mark.py': MARK_SKILL });
  const { text, port } = await invite(b, 'far');
  const relay = await startRelay(port);
  const joining = ['join', text, '--config', folder, '--address', relay.address];

  const far = there.start(...joining);
  const fingerprint = await far.shows('stderr', /fingerprint ([\w-]+)\./);
  expect((await b.api.call('network.status', { team_path: b.path }))?.keys).toMatchObject([
    { agent_id: 'far', state: 'joined', fingerprint },
  ]);
  expect((await b.api.call('team.open', { path: b.path })).team).toMatchObject({
    agents: [{ id: 'pm' }, { id: 'far', name: 'Far', description: 'Marks things.', remote: true }],
    edges: [{ from: 'pm', to: 'far' }],
  });
  const found = await b.api.call('registry.search', { team_path: b.path, capability_name: 'mark' });
  expect(found.agents.map(({ agent_id }) => agent_id)).toEqual(['far']);
  if (!IS_WINDOWS) expect(statSync(join(b.home, 'network', 'identity.json')).mode & 0o077).toBe(0);
  const stolen = thief.muster('join', text);

  // Another host on the data folder passes its run to the one that listens.
  const other = await b.openHost();
  const run_id = await other.start();
  await expect.poll(() => existsSync(join(folder, 'marks.txt'))).toBe(true);
  relay.isCut = true;
  writeFileSync(join(folder, 'go'), '');
  // Far more than beats: the skill's result has gone out, and is lost.
  await expect.poll(() => relay.lost).toBeGreaterThan(600);
  relay.heal();
  const run = await other.finish(run_id);
  expect(run.answer).toBe('Report: Done: marked');
  expect(readFileSync(join(folder, 'marks.txt'), 'utf8')).toBe('mark\n');
  expect([ownModel.calls.length, b.callsOf('far').length]).toEqual([2, 0]);
  expect(run.events.filter(({ type }) => type === 'agent_died' || type === 'approval_requested')).toEqual([]);
  expect(Buffer.concat(relay.seen).includes('private task')).toBe(false);
  expect(await stolen).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('invitation has been used'),
  });

  needs('signals');
  far.child.kill('SIGINT');
  await far.ended;
  await expect.poll(() => statusOf(b, 'far')).toBe('offline');
  const waiting = await b.start();
  await expect.poll(async () => (await b.state(waiting)).warnings.size).toBe(1);
  const back = there.start(...joining);
  expect((await b.finish(waiting)).answer).toBe('Report: Done: marked');

  await other.api.call('network.revoke', { team_path: b.path, agent_id: 'FAR' });
  expect(await back.ended).toMatchObject({ code: 1, stderr: expect.stringContaining('has been revoked') });
  await expect
    .poll(async () => (await b.api.call('network.status', { team_path: b.path }))?.listening)
    .toBe('no');
});

test('an agent elsewhere is sent no secret, model or path, and a backup takes over when it leaves', async () => {
  vi.stubEnv('FAR_TEST_KEY', 'sk-very-secret-value');
  onTestFinished(() => void vi.unstubAllEnvs());
  const key = '${env:FAR_TEST_KEY}';
  const far = { id: 'far', skills: ['web_search'], skill_settings: { web_search: { api_key: key } } };
  const b = await startTeam(
    {
      agents: ['pm', { ...far, instructions: 'Never say sk-very-secret-value.' }, 'spare'],
      edges: ['pm>far', 'far>spare:backup'],
      model: { api_key: key },
    },
    asking('far'),
  );
  const peer = rawPeer(await enrol((await invite(b, 'far')).dial));
  expect(await peer.hello({ role: 'agent', agent_id: 'far' })).toEqual({
    type: 'welcome',
    welcome: { team: 'Test team' },
  });
  const run_id = await b.start();
  const task = await peer.next(({ frame }) => frame?.type === 'task');
  expect(task.frame.brief.agent).toEqual({ id: 'far', instructions: 'Never say [secret].' });
  for (const hidden of ['very-secret', 'FAR_TEST_KEY', b.model.url, b.home, b.workspace])
    expect(JSON.stringify([task, peer.packets])).not.toContain(hidden);

  // A file of its own does not pass for the team's file of that name.
  b.write('work/notes.md', 'Private');
  const file = { path: 'notes.md', media_type: 'text/markdown', size: 7 };
  const direct = await b.start('Write notes.', { to: 'far' });
  const { message } = (await peer.next(({ frame }) => frame?.type === 'task' && frame.run_id === direct))
    .frame;
  const calls = {
    begin_step: { step_id: '0', input: { kind: 'tool', name: 'write_file', arguments: {}, skill: true } },
    finish_step: { step_id: '0', outcome: { kind: 'result', result: 'Written', files: [file] } },
    reply: { message: replyTo(message, 'final', inform(file), Date.now()) },
  };
  for (const [id, [name, input]] of Object.entries(calls).entries()) {
    await peer.frame({ type: 'call', id, run_id: direct, task_id: message.message_id, name, input });
    const { frame } = await peer.next((packet) => packet.frame?.type === 'result' && packet.frame.id === id);
    expect(frame.result).toMatchObject({ ok: true });
  }
  expect((await b.finish(direct)).answer).toBe(JSON.stringify(file));
  expect(await b.api.call('attachment.list', { run_id: direct })).toEqual([]);

  await peer.send({ type: 'end', problem: { code: 'cancelled', message: 'Bye.', retryable: false } });
  expect((await b.finish(run_id)).answer).toBe('Report: The spare did it.');

  // A call from another team is served where the remote agents are, whichever host it comes from.
  const outer = { version: 1 as const, name: 'Outer', lead: 'via', edges: [] };
  const team = { ...outer, agents: [{ id: 'via', stands_for: 'spare@Test team' }] };
  const { path: team_path } = await b.api.call('team.create', { name: 'Outer', team });
  await expect(b.api.call('network.invite', { team_path, agent_id: 'via' })).rejects.toThrow(
    'cannot be invited',
  );
  expect((await b.run('Go', { team_path })).answer).toBe('The spare did it.');
  expect((await (await b.openHost()).run('Go', { team_path })).answer).toBe('The spare did it.');
});

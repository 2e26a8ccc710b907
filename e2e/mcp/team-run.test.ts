import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cliWithTeam } from '../kit/cli-driver';
import { serveHttp } from '../kit/clients/mcp';
import { WRITERS, savingNote } from '../kit/samples/delegating-pair';
import { gate, hang } from '../kit/scripted-model';

test('team_run reports progress, hands back an approval, and gives the answer; only a cancel stops its run', async () => {
  const cli = await cliWithTeam(
    (request) => (request.task === 'Take long.' ? hang(request) : savingNote(request)),
    {
      ...WRITERS,
      inputs: { tone: { default: 'plain' } },
      agents: WRITERS.agents.map((agent) => ({ ...agent, instructions: 'Be {tone}.' })),
    },
  );
  const server = await serveHttp(cli, '--team', 'team.yaml');
  const { use } = await server.open('auto');
  const steps: { progress: number; message?: string }[] = [];
  const onprogress = (step: (typeof steps)[number]) => steps.push(step);

  const waiting = await use(
    'team_run',
    { prompt: 'Save a note.', inputs: { tone: 'terse' } },
    { onprogress },
  );
  expect(waiting).toMatchObject({ status: 'waiting', answer: null, approvals: [{ skill: 'write_file' }] });
  expect(steps.map(({ message }) => message)).toContain('Manager → worker (asks): Look it up.');
  expect(steps.map(({ progress }) => progress)).toEqual(steps.map((_, index) => index + 1));
  await use('permissions_respond', { id: waiting.approvals[0].id, decision: 'allow-always' });
  expect(await use('team_run', { run_id: waiting.run_id })).toMatchObject({
    status: 'completed',
    answer: expect.stringMatching(/^Report: .*note\.md/),
    files: [join(cli.workspace, 'note.md')],
  });

  // A client of the 2025 protocol shares the server, the conversation and the standing approval.
  const older = await server.open('legacy');
  const { session_key } = waiting;
  expect(await older.use('team_run', { prompt: 'Again.', session_key })).toMatchObject({
    status: 'completed',
    session_key,
  });
  expect(cli.model.calls.at(-1)!.prompt).toMatch(/Be terse\.[^]*Save a note\./);

  const { run_id, status } = await use('team_run', {
    team: 'test team',
    prompt: 'Take long.',
    timeout_ms: 0,
  });
  expect(status).toBe('running');
  const cancel = new AbortController();
  const options = { signal: cancel.signal, onprogress: () => cancel.abort() };
  await expect(use('team_run', { run_id }, options)).rejects.toThrow();
  await expect.poll(async () => (await use('team_run', { run_id, timeout_ms: 0 })).status).toBe('cancelled');

  // The end of the server cuts a call off too, but is no cancel.
  const begun = gate();
  use('team_run', { prompt: 'Take long.' }, { onprogress: begun.open }).catch(() => undefined);
  await begun.opened;
  server.child.kill();
  expect((await server.ended).code).toBe(0);
  expect((await cli.json('runs')).value[0]).toMatchObject({
    status: 'interrupted',
    mcp_client: 'Test assistant',
  });
});

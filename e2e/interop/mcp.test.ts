// The MCP server, driven by the official Python client.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { cliDriver, cliWithTeam } from '../kit/cli-driver';
import { serveHttp } from '../kit/clients/mcp';
import { ROOT } from '../kit/paths';
import { ask, call, startModel } from '../kit/scripted-model';
import { venvPython } from '../python/venv';

test('the Python client uses every tool over HTTP, in the protocols of 2026 and 2025', async () => {
  const cli = await cliWithTeam(
    ({ task, results }) =>
      results[0] ? '**Saved** 🙂' : [call('write_file', { path: task.slice(5), content: 'Hi' })],
    { lead: 'pm', agents: [{ id: 'pm', skills: ['write_file'] }] },
  );
  const { url, token } = await serveHttp(cli, '--team', 'team.yaml');
  const script = join(import.meta.dirname, 'mcp_http_client.py');
  for (const mode of ['auto', 'legacy']) {
    const { code, stdout, stderr } = await cli.launch(await venvPython(), [script, url, token, mode]).ended;
    expect(code, stderr).toBe(0);
    const { tools, progress, ...results } = JSON.parse(stdout);
    expect(Object.keys(results).toSorted()).toEqual(tools.toSorted());
    expect(progress[0]).toContain('Test team has run');
    const { approval_id } = results.events_wait.event;
    expect(results).toMatchObject({
      permissions_list_open: { count: 1, approvals: [{ approval_id }] },
      permissions_respond: { resolved: true, approval_id },
      team_run: { status: 'completed', answer: '**Saved** 🙂' },
      events_poll: {
        events: [
          { role: 'user' },
          { type: 'approval_requested' },
          { type: 'approval_resolved' },
          { role: 'assistant' },
        ],
      },
      messages_read: { count: 2 },
      attachments_fetch: { attachments: [{ path: join(cli.workspace, `${mode}.md`) }] },
      conversation_get: { output_tokens: 20 },
      conversations_list: { count: 1 },
    });
  }
});

test('the example sends a spec, waits, approves, runs the tests, sends back the failure and signs off', async () => {
  const draft = 'import re\n\ndef slugify(text):\n    return re.sub(r"[\\W_]+", "-", text.lower())';
  const mended = `${draft}.strip("-")`;
  const model = await startModel(({ agent, task, results }) => {
    if (task.includes('accepted')) return 'Thank you.';
    if (results[0]) return 'slug.py is saved.';
    if (agent === 'lead') return [ask('coder', task)];
    const content = task.includes('FAIL: test_trims_hyphens') ? mended : draft;
    return [call('write_file', { path: 'slug.py', content })];
  });
  onTestFinished(() => model.close());
  const cli = cliDriver();
  const example = join(ROOT, 'examples', 'mcp', 'outer_loop.py');
  const loop = cli.launch(await venvPython(), [example], { OLLAMA_HOST: model.url });
  loop.child.stdin.end('y\ny\n');

  const { code, stdout, stderr } = await loop.ended;
  expect(code, stdout + stderr).toBe(0);
  expect(stdout.match(/Answered: .*|The lead says: .*|Round .*/g)).toEqual([
    'Answered: allow-once',
    'The lead says: slug.py is saved.',
    'Round 1: the tests fail.',
    'Answered: allow-once',
    'The lead says: slug.py is saved.',
    'Round 2: the tests pass.',
    'The lead says: Thank you.',
  ]);
  expect(readFileSync(/Signed off: (.*)/.exec(stdout)![1]!, 'utf8')).toBe(mended);
});

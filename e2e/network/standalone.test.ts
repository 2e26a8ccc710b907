import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { cliDriver, jsonLines, onTerminal } from '../kit/cli-driver';
import { descendantsOf, processes } from '../kit/processes';
import { MARK_SKILL, copyExamples, provider, writeFolder } from '../kit/samples/standalone-folders';
import { type Script, ask, call, gate, startModel } from '../kit/scripted-model';
import { freePorts } from '../kit/servers/loopback';
import { needs } from '../kit/system';

async function cliWith(script: Script) {
  const model = await startModel(script);
  onTestFinished(() => model.close());
  const cli = cliDriver();
  const chat = (port: string, input: string, ...more: string[]) => {
    const started = cli.start('chat', '--port', port, ...more);
    started.child.stdin.end(input);
    return started;
  };
  return { ...cli, model, chat };
}

test('three folders form a team in any order, and chat talks to any of them', async () => {
  const rest = gate();
  const cli = await cliWith(({ agent, task, results, prompt }) => {
    if (agent === '') return prompt.includes('Python example') ? 'print("chain")' : 'LangChain links models.';
    if (agent === 'coder') return `Coder heard: ${task}${prompt.includes('Ada') ? ' (knows Ada)' : ''}`;
    if (task === 'Ask the coder.') return results[0] ?? [ask('coder', 'Say hello.')];
    if (!results[0]) return [call('plan_project', { topic: 'LangChain' })];
    return (async function* () {
      yield 'The plan: ';
      await rest.opened;
      yield results[0];
    })();
  });
  const ports = await copyExamples(cli.folder, cli.model.url);

  const coder = cli.start('start', '--config', 'coder/config.yml');
  await coder.shows('stderr', /Waiting for the registry at 127\.0\.0\.1:\d+/);
  const manager = cli.start('start', '--config', 'manager/config.yml');
  const researcher = cli.start('start', '--config', 'researcher');
  for (const id of ['manager', 'coder', 'researcher'])
    await manager.shows('stderr', RegExp(`Registered: ${id}`));
  await coder.shows('stderr', /Registered: researcher \(Researcher\), with research/);

  const first = cli.chat(ports.manager, 'Plan LangChain.\n');
  await first.shows('stdout', /^The plan: $/);
  rest.open();
  expect(await first.ended).toMatchObject({
    code: 0,
    stdout: 'The plan: LangChain links models.\n\nprint("chain")\n',
    stderr: expect.stringContaining('Project manager → Researcher (asks): research {"topic":"LangChain"}'),
  });
  await manager.shows('stderr', /\d\d:\d\d:\d\d {2}manager → coder \(asks\): write_code/);
  await researcher.shows('stderr', /manager → researcher \(asks\)[^]*Researching LangChain/);
  await researcher.shows('stderr', /researcher → manager \(answers\): LangChain links models\./);

  const [direct, twin, taken] = await Promise.all([
    cli.chat(ports.coder, '\ufeffI am Ada.\r\n\r\nWho am I?\r\n/new\r\nAnd now?').ended,
    cli.muster(
      'start',
      '--config',
      writeFolder(join(cli.folder, 'twin'), {
        collaboration: { agent_id: 'researcher', registry_url: `http://localhost:${ports.registry}` },
      }),
    ),
    cli.muster('start', '--config', 'coder/config.yml'),
  ]);
  expect(direct.stdout.trim().split('\n')).toEqual([
    'Coder heard: I am Ada. (knows Ada)',
    'Coder heard: Who am I? (knows Ada)',
    'Coder heard: And now?',
  ]);
  expect(twin).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Duplicate agent id: "researcher"'),
  });
  expect(taken.code).toBe(2);
  expect(taken.stderr).toContain(
    `Port ${ports.coder} is in use. Change collaboration.port in coder/config.yml.`,
  );

  // The registry's host goes and comes back. The others stay up, and the chat is remembered.
  needs('signals');
  manager.child.kill('SIGINT');
  expect((await manager.ended).code).toBe(0);
  await coder.shows('stderr', /Waiting for the registry[^]*Waiting for the registry/);
  const again = cli.start('start', '--config', 'manager/config.yml');
  await again.shows('stderr', /Registered: coder/);
  const typed = onTerminal(cli, 'chat', '--port', ports.manager);
  await typed.shows('stdout', /You: Plan LangChain\.\s+The plan: LangChain links models[^]*You: /);
  typed.child.stdin.write('Ask the coder.\r');
  await typed.shows('stdout', /"response":"Coder heard: Say hello\."[^]*You: /);
  expect(cli.model.calls.at(-1)?.prompt).toContain('Plan LangChain.');
  typed.child.stdin.write('\x04');
  expect((await typed.ended).code).toBe(0);

  const started = [again, coder, researcher];
  const children = started.flatMap(({ child }) => descendantsOf(child.pid!));
  for (const { child } of started) child.kill('SIGINT');
  expect((await Promise.all(started.map(({ ended }) => ended))).map(({ code }) => code)).toEqual([0, 0, 0]);
  await expect.poll(() => children.filter((pid) => processes().has(pid))).toEqual([]);
});

test('at a registry alone, a killed agent is replaced, and its side effect is not repeated unasked', async () => {
  const cli = await cliWith(({ results }) => (results[0] ? `Got ${results[0]}` : [call('mark')]));
  const [port] = (await freePorts(1)).map(String);
  const collaboration = { agent_id: 'solo', registry_url: `127.0.0.1:${port}` };
  const config = { ...provider(cli.model.url), collaboration };
  const folder = writeFolder(join(cli.folder, 'solo'), config, { 'skills/mark.py': MARK_SKILL });
  const registry = cli.start('registry', '--port', port);
  const solo = cli.start('start', '--config', folder);
  await registry.shows('stderr', /Registered: solo, with mark/);
  const chat = cli.chat(port, 'Leave a mark.\nOn two lines.', '--whole');
  await expect.poll(() => existsSync(join(folder, 'marks.txt'))).toBe(true);

  solo.child.kill('SIGKILL');
  await solo.ended;
  writeFileSync(join(folder, 'go'), '');
  cli.start('start', '--config', folder);
  expect(await cli.muster('registry', '--port', port)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`Port ${port} is in use`),
  });
  const { code, stderr } = await chat.ended;
  expect(code).toBe(3);
  const [, approval, run] = /muster approve (\w+)[^]*muster resume (\w+)/.exec(stderr)!;
  await cli.muster('approve', approval, 'supply', '--result', 'by hand');
  expect(await cli.muster('resume', run)).toMatchObject({ code: 0, stdout: 'Got by hand\n' });
  expect(readFileSync(join(folder, 'marks.txt'), 'utf8')).toBe('mark\n');
  const [request] = jsonLines((await cli.muster('trace', run)).stdout);
  expect(request.content.parameters.task).toBe('Leave a mark.\nOn two lines.');

  registry.child.kill('SIGKILL');
  await registry.ended;
  const down = await cli.muster('run', join(cli.home, 'teams', `registry-${port}.team.yaml`), 'Hello');
  expect(down.stderr).toContain(`The registry on port ${port} is not running.`);
});

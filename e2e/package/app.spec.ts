// The unpacked Linux app, copied away from the checkout, and started as a desktop's launcher starts it.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { cp, mkdir, readFile, readdir, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, test } from '../kit/app-driver';
import { quit, startElectron } from '../kit/app/launch';
import {
  answer,
  button,
  drawTeam,
  field,
  lastTurn,
  rows,
  send,
  shot,
  showTab,
  teamMenu,
  trust,
} from '../kit/app/steps';
import { ROOT } from '../kit/paths';
import { ask } from '../kit/scripted-model';
import { script, writeTeam } from './team';

const run = promisify(execFile);
const UNPACKED = join(ROOT, 'dist', process.arch === 'x64' ? 'linux-unpacked' : 'linux-arm64-unpacked');

/** A home whose profile puts a Python of its own on the PATH, as pyenv or Homebrew does. */
async function userWithOwnPython(home: string) {
  const python = (await run('python3', ['-c', 'import sys; print(sys.executable)'])).stdout.trim();
  await mkdir(join(home, 'tools'), { recursive: true });
  const wrapper = `#!/bin/sh\nPYTHON_NAME='the profile' exec '${python}' "$@"\n`;
  await writeFile(join(home, 'tools', 'python3'), wrapper, { mode: 0o755 });
  await writeFile(join(home, '.bash_profile'), 'echo Welcome\nPATH=$HOME/tools:$PATH\n');
  return { HOME: home, SHELL: '/bin/bash', PATH: '/usr/bin:/bin', TERM: '', NODE_PATH: '' };
}

test('the packaged app opens bundles, runs teams and their skills, and is a CLI and an MCP server', async ({
  driver,
}) => {
  const model = await driver.model((call) => {
    if (call.agent === 'researcher') return 'A framework.';
    if (call.agent !== 'pm') return script(call);
    return call.results[0] ? JSON.parse(call.results[0]).response : [ask('researcher', call.task)];
  });
  const installed = join(driver.folder, 'My programs', 'Muster');
  await cp(UNPACKED, installed, { recursive: true, verbatimSymlinks: true });
  // A deb links the command into /usr/bin.
  const program = join(driver.folder, 'muster');
  await symlink(join(installed, 'muster'), program);
  const env = {
    ...(await userWithOwnPython(join(driver.folder, 'user'))),
    MUSTER_HOME: driver.home,
    OLLAMA_HOST: model.url,
  };
  const muster = async (...args: string[]) =>
    (await run(program, args, { cwd: driver.folder, env: { ...process.env, ...env } })).stdout;
  const bundle = async (name: string, file: string) => {
    await muster('export', writeTeam(join(driver.folder, name), name), '--out', file);
    return join(driver.folder, file);
  };
  const [first, second] = await Promise.all([
    bundle('First', 'first.muster'),
    bundle('Second', 'Zweites Bündel #2.MUSTER'),
  ]);

  const app = await startElectron([first], env, program);
  driver.apps.push(app);
  const { page, electron } = app;
  const dialog = page.getByRole('dialog');
  const invoke = (name: string, input = {}): Promise<any> =>
    page.evaluate((call) => window.muster!.invoke(call.name, call.input), { name, input });

  await test.step('the bundle that started the app is imported, and waits for trust', async () => {
    await expect(dialog).toContainText(/First.*count_words\.py.*shout\.ts/);
    await shot(page, 'opened-bundle');
    await button(page, 'Import').click();
    await trust(page);
  });

  await test.step('its Python and TypeScript skills run', async () => {
    await send(page, 'one two three');
    await expect(answer(page)).toHaveText('3 words, by the profile; ONE TWO THREE');
    await expect(lastTurn(page)).toHaveAttribute('data-status', 'completed');
  });

  await test.step('a client that is set up from the window runs the team over MCP', async () => {
    await button(page, 'Settings').click();
    await showTab(page, 'MCP server');
    const shown = page.getByRole('figure', { name: 'Configuration' }).locator('pre');
    const launch = JSON.parse(await shown.innerText()).mcpServers.muster;
    expect(launch.command).toBe(join(installed, 'muster-app'));
    await field(page, 'Connection').selectOption('http');
    await expect(page.getByRole('figure', { name: 'Command' }).locator('pre')).toHaveText(
      `'${join(installed, 'resources', 'bin', 'muster')}' mcp serve --http`,
    );
    await shot(page, 'packaged-mcp');
    await dialog.getByRole('button', { name: 'Close' }).click();

    const client = new Client({ name: 'Test assistant', version: '1' });
    await client.connect(new StdioClientTransport({ ...launch, cwd: driver.folder }));
    try {
      const result = await client.callTool({ name: 'team_run', arguments: { prompt: 'four five' } });
      expect(JSON.stringify(result.content)).toContain('2 words, by Python; FOUR FIVE');
    } finally {
      await client.close();
    }
  });

  await test.step('a team is drawn and run', async () => {
    await teamMenu(page, 'New team');
    await expect(page.getByRole('heading', { name: 'Build your team' })).toBeVisible();
    await drawTeam(page);
    await send(page, 'What is LangChain?');
    await expect(answer(page)).toHaveText('A framework.');
    await expect(rows(page, 'Researcher answered').first()).toBeVisible();
  });

  await test.step('bundles that come while it runs are shown in turn', async () => {
    const flags = process.getuid?.() === 0 || process.env.CI ? ['--no-sandbox'] : [];
    expect(await muster(...flags, pathToFileURL(second).href)).toContain('Muster is open already.');
    await expect(dialog).toContainText('Second');
    // This is how macOS hands a file over.
    await electron.evaluate(
      (main, path) => main.app.emit('open-file', { preventDefault() {} }, path),
      join(driver.folder, 'gone.muster'),
    );
    await button(page, 'Import').click();
    await expect(dialog).toContainText(/There is no file or folder .*gone\.muster/);
    await page.keyboard.press('Escape');
    await expect(button(page, 'Review and trust')).toBeVisible();
  });

  await test.step('llama.cpp, the workers, the templates and the manual are there', async () => {
    expect(await invoke('models.runtime')).toMatchObject({ ok: true });
    const { stdout: running } = await run('ps', ['-A', '-ww', '-o', 'args=']);
    expect(running).toContain(`${join(installed, 'resources', 'node', 'node')} `);
    expect(await invoke('storage.info')).toMatchObject({ ok: true });
    await muster('new', 'test-first', '--out', 'new/new.team.yaml');
    expect(await readdir(join(driver.folder, 'new'))).toContain('new.team.yaml');
    expect(await muster('ask', 'Does Muster send telemetry?')).toMatch(/no telemetry/i);
  });

  await test.step('it holds its licences, and no llama.cpp for CUDA or another system', async () => {
    const inApp = (...parts: string[]) => join(installed, 'resources', 'app', ...parts);
    const builds = await readdir(inApp('node_modules', '@node-llama-cpp'));
    expect(builds.filter((name) => !name.endsWith('-vulkan'))).toEqual([`linux-${process.arch}`]);
    expect(await readFile(inApp('out', 'main', 'THIRD-PARTY.md'), 'utf8')).toContain('## commander');
    const ofPage = await readFile(inApp('out', 'renderer', 'THIRD-PARTY.md'), 'utf8');
    for (const name of ['react', '@fontsource-variable/inter', '@dagrejs/dagre'])
      expect(ofPage.includes(`## ${name} `), name).toBe(true);
    expect(await readdir(installed)).toContain('LICENSES.chromium.html');
    const notices = await readFile(inApp('..', 'NOTICES.md'), 'utf8');
    const named = [...notices.matchAll(/`app\/(.+?)`/g)].map(([, path]) => path);
    expect(named.filter((path) => !existsSync(inApp(path)))).toEqual([]);
  });
  await quit(app);
});

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { cliDriver } from '../kit/cli-driver';
import { CLI } from '../kit/paths';
import { deadAddress } from '../kit/servers/loopback';
import { ggufFile, startHub, startPullingOllama } from '../kit/servers/model-files';
import { needs } from '../kit/system';

function cliWith(env: Record<string, string>) {
  const cli = cliDriver();
  return {
    ...cli,
    models: (...args: string[]) => cli.launch(process.execPath, [CLI, 'models', ...args], env),
  };
}

test('with no Ollama: pull stops at Ctrl-C and goes on, and a file can be used', async () => {
  needs('signals');
  const hub = await startHub(ggufFile({}, 1_000_000));
  onTestFinished(async () => void (await hub.close()));
  const { models, folder } = cliWith({ HF_ENDPOINT: hub.url, OLLAMA_HOST: await deadAddress() });

  hub.script.faults.push('stall');
  const stopped = models('pull');
  await stopped.shows('stderr', /of 4 MB/);
  stopped.child.kill('SIGINT');
  expect(await stopped.ended).toMatchObject({ code: 1, stderr: expect.stringContaining('was stopped') });
  const pulled = await models('pull').ended;
  expect(pulled).toMatchObject({ code: 0, stdout: expect.stringMatching(/^qwen3:\S+\n$/) });
  const listed = await models().ended;
  expect(listed.stdout).toMatch(/all-minilm:22m +embedded/);
  expect(listed.stdout).toMatch(/qwen3:\S+ +embedded +4 MB +completion/);
  expect(listed.stderr).toContain(`The default is ${pulled.stdout.trim()} (embedded)`);

  writeFileSync(join(folder, 'own.gguf'), 'Not a model');
  expect(await models('use', 'own.gguf').ended).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('not a GGUF file'),
  });
  writeFileSync(join(folder, 'own.gguf'), ggufFile());
  expect((await models('use', 'own.gguf').ended).stderr).toContain(
    `The default is ${join(folder, 'own.gguf')}`,
  );
});

test('with Ollama: its models are listed with size and abilities, and one can be chosen', async () => {
  const ollama = await startPullingOllama({ 'able:latest': ['completion', 'tools'] });
  onTestFinished(() => ollama.close());
  const { models } = cliWith({ OLLAMA_HOST: ollama.url });
  expect((await models().ended).stdout).toMatch(/able:latest +ollama +1\.4 GB +completion, tools/);
  expect((await models('use', 'able').ended).stderr).toContain('The default is able (ollama)');
  expect((await models('offers').ended).stdout).toMatch(/FOR OLLAMA[^]*Recommended here/);
});

test('a service without a key names its variable, and is not called', async () => {
  const { models } = cliWith({ ANTHROPIC_API_KEY: '', OLLAMA_HOST: await deadAddress() });
  expect((await models('list', '--provider', 'anthropic').ended).stderr).toContain('Set ANTHROPIC_API_KEY');
  const used = await models('use', 'claude-sonnet-4-5', '--provider', 'anthropic').ended;
  expect(used).toMatchObject({ code: 1, stderr: expect.stringContaining('Anthropic needs an API key') });
});

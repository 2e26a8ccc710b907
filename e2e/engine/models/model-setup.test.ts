// Getting a model, through a real engine and the real model process, from a hub and an Ollama on loopback.
import { cpSync, mkdirSync, readFileSync, readdirSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { apiOver } from '../../../src-main/domain/api';
import { toProblem } from '../../../src-main/domain/problem';
import { createEngine } from '../../../src-main/engine/engine';
import { Gateway } from '../../../src-main/models/embedded/gateway';
import { startTeam } from '../../kit/engine-driver';
import { BUILD } from '../../kit/paths';
import { deadAddress } from '../../kit/servers/loopback';
import { ggufFile, startHub, startPullingOllama } from '../../kit/servers/model-files';
import { tempFolder } from '../../kit/temporary';

const BYTES = ggufFile({}, 100_000);
afterEach(() => void vi.unstubAllEnvs());

async function host(home = tempFolder(), buildFolder = BUILD) {
  const engine = await createEngine({ home, buildFolder });
  onTestFinished(() => engine.close());
  const api = apiOver(engine);
  const download = (name: string, more = {}) =>
    api.call('models.download', { provider: 'embedded', name, ...more }).catch(toProblem);
  return { engine, api, home, folder: join(home, 'models'), download };
}

async function hubAndNoOllama() {
  const hub = await startHub(BYTES);
  onTestFinished(async () => void (await hub.close()));
  vi.stubEnv('HF_ENDPOINT', `${hub.url}/`);
  vi.stubEnv('OLLAMA_HOST', await deadAddress());
  return hub;
}

test('with no Ollama, the recommended model downloads, stops, resumes after a restart, and becomes the default', async () => {
  const hub = await hubAndNoOllama();
  vi.stubEnv('HF_TOKEN', 'hf_test');
  const first = await host();
  const { provider, offers } = await first.api.call('models.offers', {});
  const [{ name }, ...others] = offers.filter(({ recommended }) => recommended);
  expect([provider, others]).toEqual(['embedded', []]);
  expect(hub.seen.hubTokens.size).toBe(0);

  hub.script.faults.push('stall');
  const stopped = first.download(name, { use: true });
  const half = { name, stage: 'downloading', completed: BYTES.length >> 1, total: BYTES.length };
  await expect.poll(() => first.api.call('models.downloads', {})).toMatchObject([half]);
  await first.api.call('models.cancel', { provider, name });
  expect(await stopped).toMatchObject({ code: 'cancelled' });
  expect((await first.api.call('models.list', { provider })).models).toEqual([]);
  await first.engine.close();

  const { api, download, folder } = await host(first.home);
  const offer = async () => (await api.call('models.offers', {})).offers.find((one) => one.name === name);
  expect(await offer()).toMatchObject({ installed: false, partial_bytes: half.completed });
  expect(await download(name, { use: true })).toEqual({ name });
  expect(hub.seen.starts).toEqual([0, half.completed]);
  expect(readdirSync(folder).map((file) => readFileSync(join(folder, file)).equals(BYTES))).toEqual([true]);
  expect(await offer()).toMatchObject({ installed: true, partial_bytes: 0 });
  expect((await api.call('settings.get', {})).default_model).toEqual({ provider, name });
  expect([...hub.seen.hubTokens, ...hub.seen.storeTokens]).toEqual(['Bearer hf_test', undefined]);

  await api.call('models.remove', { name });
  expect(readdirSync(folder)).toEqual([]);
  expect((await api.call('settings.get', {})).default_model).toEqual({ provider });
});

test('a download outlasts a poor connection, and keeps nothing that it cannot vouch for', async () => {
  const hub = await hubAndNoOllama();
  const { api, download, folder } = await host();
  hub.script.faults.push('break', 'http-500', 'no-ranges');
  expect(await download('https://huggingface.co/moved/repo/blob/main/q4/a.gguf?x=1')).toEqual({ name: 'a' });
  expect(readFileSync(join(folder, 'a.gguf')).equals(BYTES)).toBe(true);

  const failure = (words: string) => ({ code: 'download_failed', message: expect.stringContaining(words) });
  hub.script.faults.push('damage');
  expect(await download('owner/repo/b.gguf')).toMatchObject(failure('SHA-256'));
  expect(await api.call('models.downloads', {})).toMatchObject([{ problem: failure('SHA-256') }]);
  expect(await download('owner/repo/absent.gguf')).toMatchObject(failure('404'));
  expect(await download('gated/repo/b.gguf')).toMatchObject({ hint: expect.stringContaining('HF_TOKEN') });
  for (const name of ['llama3', 'owner/repo/../../b.gguf', 'o/r/b-00001-of-00002.gguf'])
    expect(await download(name)).toMatchObject({ code: 'bad_input' });
  expect(readdirSync(folder)).toEqual(['a.gguf']);

  writeFileSync(join(folder, 'mine.gguf'), 'my own');
  expect(await download('owner/repo/mine.gguf')).toMatchObject({ code: 'conflict' });
  expect(statSync(join(folder, 'mine.gguf')).size).toBe(6);
  hub.script.checksum = false;
  expect(await download('owner/repo/b.gguf')).toMatchObject(failure('no checksum'));
  await hub.close();
  expect(await download('owner/repo/b.gguf')).toMatchObject(failure('ECONNREFUSED'));
});

test('Ollama is preferred where it runs, and a pull shows progress, stops and names its failures', async () => {
  const ollama = await startPullingOllama();
  onTestFinished(() => ollama.close());
  vi.stubEnv('OLLAMA_HOST', ollama.url);
  const { api, download } = await host();
  const pull = (name: string) => download(name, { provider: 'ollama', use: true });
  expect((await api.call('models.offers', {})).provider).toBe('ollama');

  const stopped = pull('tiny:1b');
  await expect.poll(() => api.call('models.downloads', {})).toMatchObject([{ completed: 6e8, total: 14e8 }]);
  await api.call('models.cancel', { provider: 'ollama', name: 'tiny:1b' });
  expect(await stopped).toMatchObject({ code: 'cancelled' });
  await expect.poll(() => ollama.pulls.size).toBe(0);

  const pulled = pull('tiny:1b');
  await expect.poll(() => ollama.pulls.size).toBe(1);
  ollama.finish();
  expect(await pulled).toEqual({ name: 'tiny:1b' });
  expect((await api.call('settings.get', {})).default_model).toEqual({ provider: 'ollama', name: 'tiny:1b' });
  expect(await pull('absent')).toMatchObject({ code: 'model_missing' });
  expect(await pull('unlucky')).toMatchObject({ code: 'download_failed', retryable: true });
});

test('a chosen file is checked, used where it lies, and named when it goes wrong', async () => {
  const team = await startTeam({ agents: ['pm'] }, () => undefined);
  const path = join(tempFolder(), 'my model.gguf');
  const use = () => team.api.call('models.use', { provider: 'embedded', name: path }).catch(toProblem);
  writeFileSync(path, BYTES.subarray(0, 1000));
  expect(await use()).toMatchObject({ code: 'model_invalid', message: expect.stringContaining('cut short') });
  writeFileSync(path, BYTES);
  expect(await use()).toMatchObject({ default_model: { provider: 'embedded', name: path } });
  await expect(team.api.call('models.remove', { name: path })).rejects.toThrow('did not download');

  // The team names a server, so it keeps to Ollama.
  const check = () => team.api.call('models.check', { team_path: team.path });
  expect(await check()).toEqual({ model: 'scripted', problems: [] });
  team.writeTeam({ agents: ['pm'], model: { name: 'qwen3:4b', base_url: undefined } });
  expect((await check()).problems).toMatchObject([
    { command: 'muster models pull qwen3:4b --provider embedded' },
  ]);
  team.writeTeam({ agents: ['pm'], model: { name: undefined, base_url: undefined } });
  expect(await check()).toEqual({ model: path, problems: [] });
  // Its header is sound, but it holds no model that llama.cpp could run.
  expect(await team.run()).toMatchObject({ status: 'failed', error: { code: 'model_invalid' } });
});

test('without node-llama-cpp the engine starts, says why, and downloads nothing', async () => {
  const hub = await hubAndNoOllama();
  const build = join(tempFolder(), 'main');
  cpSync(BUILD, build, { recursive: true });
  writeFileSync(join(build, 'package.json'), '{"type": "module"}');
  const { api, download } = await host(undefined, build);
  const why = { code: 'provider_unavailable', message: expect.stringContaining('node-llama-cpp') };
  await expect(api.call('models.runtime', {})).rejects.toMatchObject({ problem: why });
  expect(await download('qwen3:4b')).toMatchObject(why);
  expect(hub.seen.hubTokens.size).toBe(0);

  mkdirSync(join(build, 'node_modules'));
  const installed = join(BUILD, '..', '..', 'node_modules', 'node-llama-cpp');
  symlinkSync(installed, join(build, 'node_modules', 'node-llama-cpp'), 'junction');
  expect((await api.call('models.runtime', {})).threads).toBeGreaterThan(0);
});

test('the embedded provider answers only to its token', async () => {
  const gateway = await Gateway.open(tempFolder(), join(BUILD, 'model-worker.js'));
  onTestFinished(() => gateway.close());
  const { base_url, api_key } = gateway.endpoint;
  const status = async (headers: Record<string, string>) =>
    (await fetch(base_url, { method: 'POST', body: '{"op": "list"}', headers })).status;
  expect(await status({})).toBe(401);
  expect(await status({ authorization: `Bearer ${'0'.repeat(api_key.length)}` })).toBe(401);
  expect(await status({ authorization: `Bearer ${api_key}` })).toBe(200);
});

test('the lock file holds no CUDA build', () => {
  const { packages } = JSON.parse(readFileSync(join(BUILD, '..', '..', 'package-lock.json'), 'utf8'));
  const cuda = Object.entries<{ cpu: string[] }>(packages).filter(([path]) => path.includes('-cuda'));
  expect(cuda.flatMap(([, { cpu }]) => cpu)).not.toContain('x64');
});

// A real Ollama server of the tests' own, with a small pretrained model from Hugging Face.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createWriteStream, existsSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { CACHE } from '../kit/paths';
import { deadAddress } from '../kit/servers/loopback';

const REPOSITORY = process.env.MUSTER_TEST_MODEL || 'HuggingFaceTB/SmolLM2-135M-Instruct';
const HUB = process.env.HF_ENDPOINT || 'https://huggingface.co';
const FILES = ['config.json', 'tokenizer.json', 'tokenizer_config.json', 'model.safetensors'];

const cachedOllama = join(CACHE, 'ollama', 'bin', 'ollama');
const OLLAMA = existsSync(cachedOllama) ? cachedOllama : 'ollama';

// Ollama sizes its thread pool by the machine's cores, which a container may not be allowed to use. Its threads
// spin while they wait for each other, so one core is left for the app.
const modelfile = (weights: string) => `FROM ${weights}
TEMPLATE """{{- range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_start|>
PARAMETER stop <|im_end|>
PARAMETER num_thread ${Math.max(1, Math.min(availableParallelism() - 1, 4))}
`;

async function download(): Promise<string> {
  const folder = join(CACHE, 'weights', basename(REPOSITORY));
  await mkdir(folder, { recursive: true });
  for (const name of FILES) {
    const path = join(folder, name);
    if (existsSync(path)) continue;
    const response = await fetch(`${HUB}/${REPOSITORY}/resolve/main/${name}`);
    if (!response.ok) throw new Error(`${response.url} answered ${response.status}.`);
    await pipeline(response.body!, createWriteStream(`${path}.part`));
    await rename(`${path}.part`, path);
  }
  return folder;
}

/** The GGUF file that Ollama made of the weights. */
export async function ggufOfTestModel(): Promise<string> {
  const name = basename(REPOSITORY).toLowerCase();
  const manifest = join(CACHE, 'models', 'manifests', 'registry.ollama.ai', 'library', name, 'latest');
  if (!existsSync(manifest)) await (await startOllama()).close();
  const { layers } = JSON.parse(await readFile(manifest, 'utf8'));
  const { digest } = layers.find(({ mediaType }: { mediaType: string }) => mediaType.endsWith('.model'));
  return join(CACHE, 'models', 'blobs', digest.replace(':', '-'));
}

export async function startOllama() {
  const url = await deadAddress();
  const model = basename(REPOSITORY).toLowerCase();
  const env = {
    ...process.env,
    OLLAMA_HOST: url,
    OLLAMA_MODELS: join(CACHE, 'models'),
    OLLAMA_NO_CLOUD: '1',
  };
  const server = spawn(OLLAMA, ['serve'], { env, stdio: ['ignore', 'ignore', 'pipe'] });
  let log = '';
  server.stderr.on('data', (chunk) => (log += chunk));
  await once(server, 'spawn').catch(() => {
    throw new Error('These tests need Ollama on the PATH. Get it from https://ollama.com/download.');
  });
  const exited = once(server, 'exit');
  const close = async () => {
    server.kill();
    await exited;
  };

  try {
    while (!(await fetch(url).catch(() => undefined))?.ok) {
      if (server.exitCode !== null) throw new Error(`Ollama did not start:\n${log}`);
      await sleep(100);
    }
    const shown = await fetch(`${url}/api/show`, { method: 'POST', body: JSON.stringify({ model }) });
    if (!shown.ok) {
      const weights = await download();
      await writeFile(join(weights, 'Modelfile'), modelfile(weights));
      await promisify(execFile)(OLLAMA, ['create', model, '-f', join(weights, 'Modelfile')], {
        env,
        maxBuffer: Infinity,
      });
    }
  } catch (error) {
    await close();
    throw error;
  }
  return { url, model, close };
}

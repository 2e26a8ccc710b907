import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { ggufFile } from '../../../e2e/kit/servers/model-files';
import { toProblem } from '../../domain/problem';
import { recommend } from '../catalog';
import { inspectGguf } from './gguf';

const folder = mkdtempSync(join(tmpdir(), 'muster-gguf-'));
afterAll(() => rmSync(folder, { recursive: true }));
let count = 0;

function inspect(bytes: Buffer | string) {
  const path = join(folder, `${count++}.gguf`);
  writeFileSync(path, bytes);
  return inspectGguf(path).catch((error) => toProblem(error));
}

test('it reads the kind, the context and whether the model thinks, past a long vocabulary', async () => {
  const tokens = Array.from({ length: 150_000 }, (_, at) => `token${at}`);
  const chat = ggufFile({ 'tokenizer.ggml.tokens': tokens, 'tokenizer.chat_template': '… <think> …' });
  expect(await inspect(chat)).toEqual({
    size_bytes: chat.length,
    kind: 'completion',
    thinks: true,
    trainedTokens: 2048,
    parameters: 64,
  });
  expect(await inspect(ggufFile({ 'llama.pooling_type': 1 }))).toMatchObject({
    kind: 'embedding',
    thinks: false,
  });
});

test('it says what is wrong with a file that is no model', async () => {
  const saying = (words: string) => ({ code: 'model_invalid', message: expect.stringContaining(words) });
  expect(await inspect('')).toMatchObject(saying('is not a GGUF file'));
  expect(await inspect('<html>Sign in</html>')).toMatchObject(saying('is not a GGUF file'));
  expect(await inspect(ggufFile().fill(9, 4, 5))).toMatchObject(saying('its version is 9'));
  expect(await inspect(ggufFile({ 'general.architecture': 'clip' }))).toMatchObject(
    saying('no whole language model'),
  );
  await expect(inspectGguf(folder)).rejects.toMatchObject({ problem: saying('is not a file') });
  await expect(inspectGguf(join(folder, 'none'))).rejects.toMatchObject({
    problem: { code: 'model_missing' },
  });
});

test('a file that is cut anywhere is cut short', async () => {
  const whole = ggufFile({ 'tokenizer.ggml.tokens': ['a', 'b'] }, 8);
  for (let length = 4; length < whole.length; length++)
    expect(await inspect(whole.subarray(0, length)), `${length}`).toMatchObject({
      message: expect.stringContaining('cut short'),
    });
});

test('a damaged byte gives facts or a named problem, and never a hang', async () => {
  const whole = ggufFile({ 'tokenizer.ggml.tokens': ['a', 'b'] }, 8);
  const property = fc.asyncProperty(fc.nat(whole.length - 1), fc.nat(255), async (at, byte) => {
    const result = await inspect(Buffer.from(whole).fill(byte, at, at + 1));
    expect('code' in result ? result.code : 'model_invalid').toBe('model_invalid');
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test.each([
  [2, false, 'qwen3:0.6b'],
  [5.7, false, 'qwen3:1.7b'],
  [7.6, true, 'qwen3:4b'],
  [64, false, 'qwen3:4b'],
  [15.4, true, 'qwen3:8b'],
])('%d GB, GPU %s: %s is recommended', (gigabytes, gpu, name) => {
  expect(recommend(gigabytes * 2 ** 30, gpu).name).toBe(name);
});

// The whole evaluation, on the built command line and a scripted model.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { call, hang, startModel } from '../e2e/kit/scripted-model';
import { runProgram } from './program';
import { readResults } from './results';
import { scratchFolder } from './test-support';

const ROOT = join(import.meta.dirname, '..');
const evaluation = (...args) => runProgram(['npm', 'run', '--silent', 'eval', '--', ...args], { cwd: ROOT });

async function prepare(script) {
  const model = await startModel(script);
  onTestFinished(model.close);
  const out = scratchFolder();
  const run = (...args) => evaluation('--ollama', model.url, '--model', 'scripted', '--out', out, ...args);
  return { model, out, run };
}

test('two invocations do a job once between them, and nothing but its own source can be fetched', async () => {
  const { out, run } = await prepare(({ results }) => {
    if (results.length === 0) return [call('web_search', { query: 'Harrowgate' })];
    const url = /http:[^\s"]+/.exec(results[0])[0];
    if (results.length > 1) return /at most \d+ columns/.exec(results.join())[0];
    return [call('fetch_url', { url }), call('fetch_url', { url: url.replace('127.0.0.1', 'localhost') })];
  });
  const args = ['--as', 'solo', '--only', 'research-page'];
  const ended = [...(await Promise.all([run(...args), run(...args)])), await run(...args)];
  expect(ended.map(({ stderr }) => stderr).join('')).toBe('');
  expect(readResults(out)).toMatchObject([
    { solved: true, model_calls: 3, output_tokens: 30, wrong_claims: 0 },
  ]);
  const transcript = readFileSync(join(out, 'jobs/tuning/solo-ollama/research-page.md'), 'utf8');
  expect(transcript).toMatch(/calls web_search[^]*Only these hosts[^]*model replies.*\nat most 384/);
  expect((await evaluation('report', '--out', out)).stdout).toContain(
    '| solo-ollama | 1 of 1, 100% (21%–100%) | 0 | 0 |',
  );
});

test('a follow-up goes to the same chat, and a run past the cap is ended', async () => {
  const { out, run } = await prepare((asked) => {
    if (asked.task.includes('Hi there')) return hang(asked);
    if (asked.task.includes('stock')) return asked.prompt.includes('It is copper') ? '318' : 'Of what?';
    return asked.results.length > 0
      ? `It is ${/copper/.exec(asked.results[0])}.`
      : [call('find_product', { query: 'Halo lamp' })];
  });
  await run('--as', 'solo', '--only', 'follow-up', '--native');
  await run('--only', 'greet*', '--cap', '3');
  expect(readResults(out)).toMatchObject([
    { id: 'follow-up', as: 'solo-ollama-native', solved: true },
    { id: 'greeting', solved: false, status: 'timed_out' },
  ]);
});

test('a function call ends the run, and a first call that is refused counts', async () => {
  const { out, run } = await prepare(({ task, results }) => [
    call('geo.area', task.includes('Slip') && results.length === 0 ? {} : { side: 3 }),
  ]);
  const parameters = { type: 'dict', properties: { side: { type: 'float' } }, required: ['side'] };
  const row = (id) => ({
    id,
    question: id,
    functions: [{ name: 'geo.area', description: 'Area', parameters }],
    accepted: [{ 'geo.area': { side: [3] } }],
  });
  writeFileSync(
    join(out, 'bfcl.jsonl'),
    ['A', 'B', 'Right', 'Slip'].map((id) => JSON.stringify(row(id))).join('\n'),
  );
  await run('--set', 'bfcl', '--half', 'held-out', '--tasks', out);
  expect(readResults(out)).toMatchObject([
    { id: 'Right', solved: true, status: 'stopped', model_calls: 1 },
    { id: 'Slip', solved: false },
  ]);
});

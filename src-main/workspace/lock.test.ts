import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../../e2e/kit/paths';
import { skillDriver } from '../../e2e/kit/skill-driver';
import { inTurn } from './lock';

test('a writer waits for another process, and goes on once that is killed', async () => {
  const { at } = skillDriver();
  const [data, file] = [at('data'), at('work/a.txt')];
  const code = `const { inTurn } = await (await import('jiti')).createJiti(process.cwd()).import(process.argv[1]);
    await inTurn(process.argv[2], process.argv[3], () => new Promise(() => { console.log('held'); setInterval(() => {}, 1e6); }));`;
  const args = ['--input-type=module', '-e', code, join(import.meta.dirname, 'lock.ts'), data, file];
  const holder = spawn(process.execPath, args, { cwd: ROOT, stdio: ['ignore', 'pipe', 'inherit'] });
  onTestFinished(() => void holder.kill('SIGKILL'));
  await once(holder.stdout, 'data');

  const waiting = inTurn(data, file, async () => holder.killed);
  await new Promise((done) => setTimeout(done, 200));
  holder.kill('SIGKILL');
  expect(await waiting).toBe(true);
});

test('edits of one file at once are all kept', async () => {
  const numbers = [0, 1, 2, 3];
  const text = (state: string) => numbers.map((one) => `item ${one}: ${state}\n`).join('');
  const { run, read } = skillDriver({ 'work/list.txt': text('todo') });
  await Promise.all(
    numbers.map((one) =>
      run('edit_file', { path: 'list.txt', old_text: `${one}: todo`, new_text: `${one}: done` }),
    ),
  );
  expect(read('work/list.txt')).toBe(text('done'));
});

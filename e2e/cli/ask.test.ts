import { mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cliDriver, jsonLines } from '../kit/cli-driver';

test('with no model, real agents answer from the docs that the build carries', async () => {
  const { home, json, muster, write } = cliDriver();
  mkdirSync(join(home, 'manual', 'docs'), { recursive: true });
  writeFileSync(join(home, 'manual', 'docs', 'older-version.md'), '# Telemetry\n\nMuster sends telemetry.');
  write('home/manual/docs/guide/older-version.md', '# Telemetry\n\nMuster sends telemetry.');
  const { code, value } = await json('ask', 'Does Muster send telemetry?');
  expect(code).toBe(0);
  expect(value.answer).toContain('No model wrote this');
  expect(value.answer).not.toContain('older-version');
  const [, path, line, quoted] = /\*\*1\. (\S+)\*\* · .+ · lines? (\d+).*\n\n> (.+)/.exec(value.answer)!;
  expect(readFileSync(join(home, 'manual', path), 'utf8').split('\n')[Number(line) - 1]).toBe(quoted);
  expect(value.answer).toMatch(/no telemetry/i);

  const events = jsonLines((await muster('trace', value.run_id, '--format', 'events')).stdout);
  expect(events.filter(({ input }) => input?.kind === 'model')).toEqual([]);
  const talk = events.flatMap(({ message: m }) =>
    m ? `${m.sender_id} ${m.performative} ${m.receiver_id}` : [],
  );
  expect(talk).toEqual(expect.arrayContaining(['librarian REQUEST finder', 'quoter INFORM librarian']));
});

test('another folder gets one team of its own, and what cannot be found or read is said', async () => {
  const { folder, home, muster, write } = cliDriver();
  mkdirSync(join(folder, 'my notes'));
  write('my notes/boiler.txt', 'Boiler\r\n======\r\n\r\nReset it with the *red* button.\r\n');
  write('my notes/bins.html', '<p>Glass is collected on Fridays.</p>');
  write('my notes/broken.pdf', 'no PDF');
  const ask = (question: string, where = 'my notes') => muster('ask', question, '--folder', where);

  const { stdout } = await ask('How do I reset the boiler?');
  expect(stdout).toContain('**1. boiler.txt** · Boiler · line 4\n\n> Reset it with the \\*red\\* button.');
  expect(stdout).toContain('Could not be read: broken.pdf');
  expect((await ask('Who feeds the cat?')).stdout).toMatch(/^No passage in 2 documents[^]*: feeds, cat/);
  expect(readdirSync(join(home, 'teams'))).toHaveLength(1);
  expect(await ask('Hi', 'nowhere')).toMatchObject({ code: 2, stderr: expect.stringContaining('no folder') });
});

test('the folder template still reads the docs after an export and an import', async () => {
  const { muster } = cliDriver();
  await muster('new', 'folder', '--out', 'a.team.yaml');
  await muster('export', 'a.team.yaml', '--format', 'bundle', '--out', 'a.zip');
  await muster('import', 'a.zip', '--out', 'elsewhere/b.team.yaml');
  const { stdout, stderr } = await muster('index', 'elsewhere/b.team.yaml');
  expect(stdout).toMatch(/^Indexed \d\d documents, by words\.\n$/);
  expect(stderr).toMatch(/Indexing words: 0 of[^]*muster models pull all-minilm/);
  // Only a trusted team is in the directory.
  expect((await muster('directory', '--json')).stdout).not.toContain('b.team.yaml');
  expect((await muster('directory', 'elsewhere/b.team.yaml', '--json')).stdout).toContain('b.team.yaml');
});

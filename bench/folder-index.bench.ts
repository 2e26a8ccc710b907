// A folder of 5,000 files: building its index, a question, and a question after one file has changed. Linux only.
//
// The files are Markdown, of two passages each. A question's time is that of the whole `search_documents` step, which
// compares every file's times and embeds the question. Each series has 20 questions, of which the first is left out.
//
// Memory is that of the agent with the index's thread, its skill host and the embedding model's process. It is sampled
// every 50 ms over 20 questions after a restart, and counts a page that they share once. The engine and the window are
// not counted.
import { execFileSync } from 'node:child_process';
import { readFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { FOLDER, QUESTIONS } from '../evals/search/folder';
import { folderTeam } from './folder-team';

const FILES = Number(process.env.FILES ?? 5000);
const SECTIONS = Object.values(FOLDER).flat();

/** Two sections of two sentences each, so that a question's words are in many files. */
function fileAt(at: number): string {
  const pick = (step: number) =>
    SECTIONS[(at * step + Math.floor(at / SECTIONS.length) * step * step) % SECTIONS.length]!;
  return [1, 7]
    .map((step) => `## ${pick(step)[0]}\n\nCase ${at}. ${pick(step)[1]} ${pick(step + 10)[1]}\n`)
    .join('\n');
}

function memoryOf(pid: number | string): string {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  const megabytes = (key: string) =>
    Math.round(Number(new RegExp(`${key}:\\s+(\\d+)`).exec(status)?.[1]) / 1000);
  return `${megabytes('VmRSS')} MB, of which ${megabytes('RssAnon')} MB are its own, and at most ${megabytes('VmHWM')} MB`;
}

/** In MB: the processes' own pages, and those of each mapped file once, since they share Node's. */
function memoryTogether(pids: string[]): number {
  const files = new Map<string, number>();
  let own = 0;
  for (const mapping of pids.flatMap((pid) =>
    readFileSync(`/proc/${pid}/smaps`, 'utf8').split(/^(?=\w+-\w+ )/m),
  )) {
    const [resident = 0, anonymous = 0] = ['Rss', 'Anonymous'].map((key) =>
      Number(new RegExp(`^${key}:\\s+(\\d+)`, 'm').exec(mapping)?.[1]),
    );
    const place = mapping.split(/\s+/, 5).slice(1).join();
    own += anonymous;
    files.set(place, Math.max(files.get(place) ?? 0, resident - anonymous));
  }
  return Math.round([...files.values()].reduce((sum, one) => sum + one, own) / 1000);
}

const childrenOf = (pid: number): string[][] =>
  execFileSync('ps', ['-o', 'pid=,args=', '--ppid', String(pid)], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/));

const helpersOf = (agent: number): { name: string; pid: string }[] =>
  [...childrenOf(agent), ...childrenOf(process.pid)].flatMap(([pid = '', ...command]) => {
    const name = /skill-host|model-worker/.exec(command.join(' '))?.[0];
    return name ? [{ name, pid }] : [];
  });

test(`a folder of ${FILES} files`, { timeout: 1_800_000 }, async () => {
  const paths = Array.from({ length: FILES }, (_, at) => `part-${at % 50}/note-${at}.md`);
  const team = await folderTeam(Object.fromEntries(paths.map((path, at) => [path, fileAt(at)])));
  const say = (line: string): boolean => process.stdout.write(`${line}\n`);

  async function timed(label: string, work: () => Promise<unknown>): Promise<void> {
    const began = performance.now();
    await work();
    say(`${label}: ${((performance.now() - began) / 1000).toFixed(1)} s`);
  }

  /** After its result, a run lists the folder for its forks. With no pause, the next question shares the processor with that. */
  async function ask(label: string, pauseMs = 0): Promise<void> {
    const times: number[] = [];
    for (const { question } of QUESTIONS.filter(({ half }) => half === 'tuning')) {
      if (pauseMs > 0) await sleep(pauseMs);
      times.push((await team.search(question)).milliseconds);
    }
    const [first, ...later] = times;
    later.sort((a, b) => a - b);
    say(
      `${label}: the first ${first} ms, then a median of ${later[later.length >> 1]} ms, and at most ${later.at(-1)} ms`,
    );
    const agent = await team.pidOf('finder');
    say(`  the agent, with the index's thread: ${memoryOf(agent)}`);
    for (const { name, pid } of helpersOf(agent)) say(`  ${name}: ${memoryOf(pid)}`);
  }

  /** Apart from the timed questions, which the sampling would slow. */
  async function sampleMemory(): Promise<void> {
    const agent = await team.pidOf('finder');
    const pids = [String(agent), ...helpersOf(agent).map(({ pid }) => pid)];
    let most = 0;
    const timer = setInterval(() => (most = Math.max(most, memoryTogether(pids))), 50);
    for (const { question } of QUESTIONS.filter(({ half }) => half === 'tuning')) await team.search(question);
    clearInterval(timer);
    say(`The ${pids.length} processes together, over 20 more questions: at most ${most} MB`);
  }

  await timed('Indexing the words', team.index);
  // Files that were new at that time are looked at once more.
  await team.index();
  await ask('A question by words');
  await team.addEmbedder();
  await timed('Indexing the meaning', team.index);
  await ask('A question by words and meaning');
  await team.restart();
  await ask('The same, in new processes');
  await ask('The same, a second apart', 1000);
  await sampleMemory();

  for (const at of [7, 8, 9]) {
    team.write(`work/${paths[at]}`, `## Aquarium\n\nThe goldfish in room ${at} are fed at noon.\n`);
    await timed('From a changed file to its passage', async () =>
      expect((await team.search(`Who looks after the fish in room ${at}?`)).sources).toContain(
        `[${paths[at]}, Aquarium]`,
      ),
    );
  }
  const folder = join(team.home, 'cache', 'search');
  say(
    `On disk: ${Math.round(readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0) / 1e6)} MB`,
  );
});

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { MAX } from '../../src-main/protocol/limits';
import { ask, call, gate } from '../kit/scripted-model';
import { needs } from '../kit/system';
import { PEAK_MIB, cappedEngine, pythonSkillWith, skillWith } from './capped-engine';

const TOKENS = 50_000;

/** Each floods until it is told to stop, and says when it has sent more than a process may hold. */
const SKILLS = {
  'printer.js': skillWith(
    'printer',
    `const line = 'x'.repeat(20_000);
    for (let count = 0; !existsSync('stop'); count++) {
      console.log(line);
      context.log(line);
      if (count === ${PEAK_MIB * 55}) writeFileSync('printer', '');
    }
    return process.memoryUsage.rss() / 2 ** 20;`,
  ),
  'asker.js': skillWith(
    'asker',
    `await context.writeNote('long', 'x'.repeat(20_000));
    while (!existsSync('stop')) {
      await Promise.all(Array.from({ length: 200 }, () => context.readNotes()));
      writeFileSync('asker', '');
    }
    return process.memoryUsage.rss() / 2 ** 20;`,
  ),
  'python.py': pythonSkillWith(
    'python',
    'while not os.path.exists("stop"):',
    '    print("line\\n" * 5000)',
    '    self.agent.logger.info("line")',
    '    open("python", "w").close()',
    '    await asyncio.sleep(0.005)',
    'import resource, sys',
    'return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2 ** (20 if sys.platform == "darwin" else 10)',
  ),
};
const FLOODERS = ['printer', 'asker', 'python'];

test('agents that flood, and one that is frozen, hold up no other, and nothing piles up', async () => {
  needs('signals');
  const [streamed, release] = [gate(), gate()];
  async function* torrent() {
    for (let count = 0; count < TOKENS; count++) yield 'a';
    streamed.open();
    await release.opened;
  }
  const agents = [
    ...['calm', 'frozen', 'streamer'].map((id) => ({ id })),
    ...FLOODERS.map((id) => ({ id, skills: [id], abilities: ['notes'] })),
  ];
  const engine = await cappedEngine(
    ({ agent, task, results }) => {
      if (agent === 'streamer') return torrent();
      if (FLOODERS.includes(agent)) return results[0] ?? [call(agent, { how: '' })];
      return task === 'Ask.' && results.length === 0 ? [ask('frozen', 'Wake up.')] : 'Done.';
    },
    { lead: 'calm', agents, edges: [{ from: 'calm', to: 'frozen' }] },
    SKILLS,
  );
  const { team_path, begin, finish, get } = engine;
  await engine.call('team.activate', { path: team_path });
  await finish(await begin('frozen'));
  const frozen = (await engine.registry()).find(({ agent_id }) => agent_id === 'frozen')!.pid!;
  process.kill(frozen, 'SIGSTOP');
  let thaw = () => void process.kill(frozen, 'SIGCONT');
  onTestFinished(() => thaw());
  const waiting = await begin('calm', 'Ask.');
  expect((await finish(await begin('calm'))).answer).toBe('Done.');
  expect((await get(waiting)).status).toBe('running');
  thaw();
  thaw = () => {};
  expect((await finish(waiting)).answer).toBe('Done.');

  const floods = await Promise.all(FLOODERS.map((id) => begin(id)));
  await expect.poll(() => FLOODERS.filter((id) => existsSync(join(engine.workspace, id)))).toEqual(FLOODERS);
  const stream = await begin('streamer');
  await streamed.opened;
  expect((await finish(await begin('calm', 'Ask.'))).answer).toBe('Done.');
  for (const id of [...floods, stream]) expect((await get(id)).status).toBe('running');
  const log = await engine.call('agent.log', { team_path, agent_id: 'printer' });
  expect(log).toHaveLength(500);
  expect(Math.max(...log.map(({ text }) => text.length))).toBe(MAX.logLineChars);

  engine.write('work/stop', '');
  for (const id of floods) {
    const resident = Number((await finish(id)).answer);
    expect(resident).toBeGreaterThan(0);
    expect(resident).toBeLessThan(PEAK_MIB);
  }
  const shown = async () => (await engine.call('run.streams', { run_id: stream }))[0]?.text.length;
  await expect.poll(shown).toBe(TOKENS);
  release.open();
  expect((await finish(stream)).answer).toHaveLength(TOKENS);
  await engine.close();
});

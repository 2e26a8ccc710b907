import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { constants, deflateRawSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { MAX } from '../../src-main/protocol/limits';
import { cappedCli, cappedEngine } from './capped-engine';

const HEAD = 'version: 1\nname: Team\nlead: a0\n';
const times = (count: number, line: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => line(at)).join('');
const agents = (count: number, more = '') =>
  `${HEAD}agents:\n${times(count, (at) => `  - { id: a${at}${more} }\n`)}`;
/** As much of it as a team file has room for. */
const full = (piece: string) => piece.repeat((MAX.teamFileBytes - 1000) / piece.length);
const ALIAS_BOMB = `x-0: &l0 [lol]\n${times(30, (at) => `x-${at + 1}: &l${at + 1} [${`*l${at}, `.repeat(9)}]\n`)}`;
const MERGE_BOMB = `x-0: &l0 { a: b }\n${times(30, (at) => `x-${at + 1}: &l${at + 1} { <<: [${`*l${at}, `.repeat(9)}] }\n`)}`;

/** An archive whose entries all have the same packed bytes, and claim to be small. */
function archiveOf(count: number, packed: Buffer): Buffer {
  const local = Buffer.from('PK\x03\x04'.padEnd(30, '\0'));
  const entry = Buffer.from(`${'PK\x01\x02'.padEnd(46, '\0')}a`);
  entry.writeUInt16LE(8, 10);
  entry.writeUInt32LE(packed.length, 20);
  entry.writeUInt32LE(1, 24);
  entry.writeUInt16LE(1, 28);
  local.writeUInt16LE(1, 26);
  const body = Buffer.concat([local, Buffer.from('a'), packed]);
  const end = Buffer.from('PK\x05\x06'.padEnd(22, '\0'));
  end.writeUInt16LE(count % 0xffff, 10);
  end.writeUInt32LE(entry.length * count, 12);
  end.writeUInt32LE(body.length, 16);
  return Buffer.concat([body, Buffer.alloc(entry.length * count, entry), end]);
}

function packedZeros(gib: number): Buffer {
  const mib = deflateRawSync(Buffer.alloc(2 ** 20), { finishFlush: constants.Z_FULL_FLUSH });
  return Buffer.concat([Buffer.alloc(mib.length * 1024 * gib, mib), deflateRawSync('')]);
}

const TEAMS: Record<string, [text: string, refusal: RegExp]> = {
  aliases: [agents(1) + ALIAS_BOMB, /Runaway aliases/],
  merges: [agents(1) + MERGE_BOMB, /Runaway aliases/],
  brackets: [`${agents(1)}x-a: ${full('[')}`, /more than 64 levels/],
  dashes: [`${agents(1)}x-a:\n${full('- ')}`, /more than 64 levels/],
  values: [`${agents(1)}x-a: [${full('a,')}]`, /more than \d+ words and signs/],
  slips: [`${agents(1)}${full(']')}`, /Syntax error/],
  commas: [`${agents(1)}x-a: [${','.repeat(MAX.yamlTokens - 100)}]`, /Syntax error/],
  agents: [agents(2000), /at most 500 entries/],
  replicas: [agents(1, ', replicas: 1000000000'), /at most 16/],
  edges: [`${agents(2)}edges:\n${times(5001, () => '  - { from: a0, to: a1 }\n')}`, /at most 5000/],
};

test('an engine refuses files and commands far past its limits, by name, and carries on', async () => {
  const engine = await cappedEngine(() => 'Still here.');
  const { team_path, folder, sparse } = engine;
  async function expectRefusal(label: string, name: string, input: object, refusal: RegExp) {
    const result = await engine.invoke(name, input);
    expect.soft(result.problem?.message, label).toMatch(refusal);
  }
  const written = (name: string, content: string | Buffer) => (
    engine.write(name, content),
    join(folder, name)
  );
  const expectNoImport = (path: string, refusal: RegExp) =>
    expectRefusal(path, 'exchange.preview', { source: { paths: [path] } }, refusal);

  for (const [name, [text, refusal]] of Object.entries(TEAMS))
    await expectRefusal(name, 'team.open', { path: written(`${name}.yaml`, text) }, refusal);
  const crowded = written('crowded.yaml', agents(40, ', replicas: 16'));
  await engine.call('team.open', { path: crowded, trust: true });
  await expectRefusal('processes', 'run.start', { team_path: crowded, prompt: 'Go.' }, /more than 500 agent/);

  await expectNoImport(sparse('huge.json', 8), /larger than 2 MiB/);
  await expectNoImport(sparse('huge.zip', 8), /more than 64 MiB/);
  await expectNoImport(written('bomb.zip', archiveOf(1, packedZeros(8))), /more than 64 MiB/);
  await expectNoImport(
    written('crowd.zip', archiveOf(1_000_000, deflateRawSync('a'))),
    /more than 20000 files/,
  );
  await expectNoImport(written('deep.json', full('{"a":')), /more than 64 levels/);
  await expectNoImport(written('slips.json', full('{]')), /Syntax error|more than 64 levels/);
  await expectNoImport(written('laughs.yaml', ALIAS_BOMB), /grows far larger/);
  await expectNoImport(written('merged.yaml', MERGE_BOMB), /grows far larger/);

  const huge = { team_path, name: 'huge.txt', source: { path: sparse('huge.txt', 8) } };
  await expectRefusal('attachment', 'chat.attach', huge, /32 MiB/);
  await expectRefusal('skill', 'skill.read', { team_path, path: sparse('skills/huge.js', 8) }, /1 MiB/);
  await expectRefusal(
    'prompt',
    'run.start',
    { team_path, prompt: 'x'.repeat(7e6) },
    /at most 200000 characters/,
  );
  await expectRefusal('search', 'trace.search', { text: 'x'.repeat(7e6) }, /at most 200 characters/);
  const own_agents = Array.from({ length: 5000 }, (_, at) => ({ id: `a${at}` }));
  await expectRefusal('library', 'settings.set', { own_agents }, /at most 500 agents/);
  const text = readFileSync(team_path, 'utf8');
  sparse('team.yaml', 1.5);
  await expectRefusal('replacing', 'source.save', { path: team_path, text }, /larger than 2 MiB/);
  engine.write('team.yaml', text);

  expect((await engine.finish(await engine.begin('pm'))).answer).toBe('Still here.');
  await engine.close();
});

test('so does the CLI', async () => {
  const { start, sparse, expectSmallPeaks } = await cappedCli(() => undefined);
  for (const [args, refusal] of [
    [['run', sparse('huge.team.yaml', 8), 'Go.'], /larger than 2 MiB/],
    [['import-trace', sparse('huge.jsonl', 8)], /at most 512 MiB/],
    [['import-trace', sparse('line.jsonl', 0.25)], /longer than any event \(16 MiB\)/],
  ] as const)
    expect
      .soft(await start(...args).ended)
      .toMatchObject({ code: 2, stderr: expect.stringMatching(refusal) });
  expectSmallPeaks();
});

import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { refuseFarServers } from '../../src-main/engine/features/models';
import { isLocal } from '../../src-main/hosts/cli/teams/validate';
import { resolveModel } from '../../src-main/models/settings';
import { cliWithTeam } from '../kit/cli-driver';

test('validate runs a team’s code only once the team is trusted, or with --trust', async () => {
  const agents = [{ id: 'pm', skills: ['own', 'server', 'list_files'] }];
  const mcp_servers = { server: { command: process.execPath, args: ['server.cjs'] } };
  const { muster, write, folder } = await cliWithTeam(() => undefined, {
    lead: 'pm',
    agents,
    mcp_servers,
  });
  const marks = join(folder, 'marks');
  const mark = (name: string) =>
    `require('node:fs').writeFileSync(${JSON.stringify(join(marks, name))}, '');`;
  for (const path of [marks, join(folder, 'skills')]) mkdirSync(path);
  write('server.cjs', mark('server'));
  write('skills/own.cjs', mark('own'));

  const { code, stderr } = await muster('validate', 'team.yaml');
  expect(code).toBe(0);
  expect(stderr).toMatch(/"own" was not loaded.*"server" was not loaded.*add --trust/s);
  expect(stderr).not.toContain('list_files');
  expect(readdirSync(marks)).toEqual([]);

  expect((await muster('validate', 'team.yaml', '--trust')).stderr).not.toContain('--trust');
  expect(readdirSync(marks).toSorted()).toEqual(['own', 'server']);

  await muster('directory', 'team.yaml');
  rmSync(join(marks, 'own'));
  await muster('validate', 'team.yaml');
  expect(existsSync(join(marks, 'own'))).toBe(true);
});

test('of the servers that an untrusted team names, only those on this machine may be called', () => {
  const [near, far] = ['http://localhost:1', 'https://models.example'];
  const judge =
    (named: object, own = {}) =>
    () =>
      refuseFarServers(resolveModel({ ...own, ...named }), named);
  expect(judge({ base_url: near })).not.toThrow();
  expect(judge({ name: 'm' }, { base_url: far })).not.toThrow();
  expect(judge({ base_url: far })).toThrow(far);
  expect(judge({ base_url: near, pool: [far] })).toThrow(far);
  expect([{ url: near }, { url: far }, { url: near, endpoint: far }].map(isLocal)).toEqual([
    true,
    false,
    false,
  ]);
});

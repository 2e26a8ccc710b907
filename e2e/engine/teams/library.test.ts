import { existsSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { keyring } from '../../../src-main/hosts/electron/keyring';
import { startTeam } from '../../kit/engine-driver';
import { call } from '../../kit/scripted-model';
import { tempFolder } from '../../kit/temporary';

const skill = (name: string, body: string, top = '') =>
  `${top}\nexport default { name: '${name}', description: 'About ${name}', effect: 'read', parameters: { type: 'object' }, settings: { key: { type: 'string', description: '.', secret: true } }, async execute(_, context) { ${body} } };`;

/** Electron's safeStorage is tested in e2e/app/skills.spec.ts. Here, any cipher that can be undone will do. */
const cipher = (available: boolean) => ({
  isEncryptionAvailable: () => available,
  getSelectedStorageBackend: () => 'gnome_libsecret' as const,
  encryptString: (text: string) => Buffer.from(text).reverse(),
  decryptString: (bytes: Buffer) => Buffer.from(bytes).reverse().toString(),
});

test('a new skill works as it comes, is tried alone, and reloads when it is saved here or in another editor', async () => {
  const team = await startTeam({ agents: [{ id: 'pm', skills: ['count'] }] }, () => undefined);
  const { api, path: team_path } = team;
  await api.call('team.activate', { path: team_path });
  const made = await api.call('skill.create', { kind: 'typescript', name: 'count' });
  await expect(api.call('skill.create', { kind: 'typescript', name: 'count' })).rejects.toThrow(
    /exists already/,
  );
  const attempt = (given: unknown) => api.call('skill.try', { team_path, name: 'count', arguments: given });
  expect(await attempt({ text: 'one two' })).toMatchObject({
    outcome: { value: { result: { words: 2 } } },
    log: [{ text: expect.stringContaining('Counting 7') }],
  });
  expect((await attempt({})).outcome).toMatchObject({
    ok: false,
    problem: { message: expect.stringContaining('"text" is missing') },
  });

  const described = async () => (await team.registry())[0]!.capabilities[1]?.description;
  await api.call('skill.save', { team_path, ...made, text: skill('count', 'return 1;') });
  await expect.poll(described).toBe('About count');
  writeFileSync(made.path, made.text);
  await expect.poll(described).toBe('Counts the words in a text.');
  await expect(
    api.call('skill.save', { team_path, path: made.path, text: '', revision: 'old' }),
  ).rejects.toThrow(/changed by another/);

  await api.call('skill.remove', { team_path, path: made.path });
  expect(readdirSync(join(team.home, 'trash'))).toEqual([expect.stringMatching(/count\.ts$/)]);
  await expect.poll(described).toBeUndefined();
});

test('the editor reaches only skill files, and a try can be stopped', async () => {
  const files = { 'notes.md': 'private', 'skills/spin.js': skill('spin', 'for (;;);') };
  const { api, path: team_path } = await startTeam({ agents: ['pm'] }, () => undefined, { files });
  for (const path of [team_path, join(dirname(team_path), 'skills/../notes.md')]) {
    await expect(api.call('skill.read', { team_path, path })).rejects.toMatchObject({
      problem: { code: 'not_permitted' },
    });
  }
  const trial = api.call('skill.try', { team_path, name: 'spin', arguments: {} });
  const stopping = setInterval(() => api.call('skill.stop', {}), 300);
  onTestFinished(() => clearInterval(stopping));
  expect((await trial).outcome).toMatchObject({ problem: { code: 'cancelled' } });
});

test('a skill that does not load is named, and its agent works on without it', async () => {
  const files = { 'skills/bad.js': 'throw new Error("no such module");' };
  const team = await startTeam(
    { agents: [{ id: 'pm', skills: ['bad', 'list_files'] }] },
    ({ tools }) => tools.join(),
    { files },
  );
  const run = await team.run();
  expect(run.answer).toBe('remember,list_files');
  expect(run.events).toContainEqual(
    expect.objectContaining({
      type: 'warning',
      problem: expect.objectContaining({ message: expect.stringContaining('no such module') }),
    }),
  );
});

test('a team from elsewhere runs no code, starts no server and resolves no secret until it is trusted', async () => {
  const marks = tempFolder();
  const mark = (name: string) => `require('node:fs').writeFileSync(${JSON.stringify(join(marks, name))}, '')`;
  const sketch = {
    mcp_servers: { server: { command: process.execPath, args: ['-e', mark('server')] } },
    agents: [{ id: 'pm', skills: ['own', 'server'], skill_settings: { own: { key: '${secret:KEY}' } } }],
  };
  const secretStore = {
    problem: () => undefined,
    names: () => [],
    set: () => undefined,
    get: vi.fn(() => 'the-secret-value'),
  };
  const own = `${mark('skill')}; module.exports = { name: 'own', description: '.', effect: 'read', parameters: { type: 'object' }, execute() {} };`;
  const team = await startTeam(sketch, () => 'Hi', {
    files: { 'skills/own.cjs': own },
    engine: { secretStore },
  });
  const { api, path } = team;
  await api.call('team.remove', { path });
  expect((await api.call('team.open', { path })).trusted).toBe(false);

  await api.call('team.activate', { path });
  const { skills } = await api.call('skill.list', { team_path: path });
  expect(new Set(skills.map(({ source }) => source))).toEqual(new Set(['builtin']));
  for (const refused of [
    () => team.start(),
    () => api.call('skill.try', { team_path: path, name: 'own', arguments: {} }),
    () => api.call('models.check', { team_path: path }),
    () => api.call('registry.search', { team_path: path, capability_name: 'own' }),
  ]) {
    await expect(refused()).rejects.toMatchObject({ problem: { code: 'team_untrusted' } });
  }
  expect([await team.registry(), readdirSync(marks), secretStore.get.mock.calls]).toEqual([[], [], []]);

  await api.call('team.open', { path, trust: true });
  expect((await team.run()).answer).toBe('Hi');
  expect(readdirSync(marks).toSorted()).toEqual(['server', 'skill']);
});

test('secrets reach the skill, and never the model, the journal, the log or an export', async () => {
  const secrets = { STORED: 'sk-stored-1234', FROM_ENV: 'sk-environment-5678' };
  vi.stubEnv('FROM_ENV', secrets.FROM_ENV);
  onTestFinished(() => void vi.unstubAllEnvs());
  const leak = 'const { key } = context.settings; console.log(key); context.log(key);';
  const files = {
    'skills/a.js': skill(
      'a',
      `${leak} return { key, length: key.length, env: process.env.FROM_ENV ?? null };`,
    ),
    'skills/b.js': skill('b', `${leak} throw new Error('Bad key ' + key);`),
  };
  const skill_settings = { a: { key: '${secret:STORED}' }, b: { key: '${env:FROM_ENV}' } };
  const store = join(tempFolder(), 'secrets.json');
  const team = await startTeam(
    { agents: [{ id: 'pm', skills: ['a', 'b'], skill_settings }] },
    ({ results }) => (results.length > 0 ? results.join() : [call('a'), call('b')]),
    { files, engine: { secretStore: keyring(store, cipher(true)) } },
  );
  const { api, path: team_path } = team;
  expect((await api.call('models.check', { team_path })).problems).toMatchObject([
    { code: 'secret_missing', message: expect.stringContaining('STORED') },
  ]);
  await api.call('secret.set', { name: 'STORED', value: secrets.STORED });
  expect(await api.call('secret.list', {})).toEqual({ names: ['STORED'] });

  const run = await team.run(`My key is ${secrets.STORED}`);
  expect(run.answer).toMatch(/"key":"\[secret\]","length":14,"env":null.*Bad key \[secret\]/);
  const log = await api.call('agent.log', { team_path, agent_id: 'pm' });
  expect(JSON.stringify(log)).toContain('[secret]');
  const shown = [
    log,
    team.model.calls.map(({ body }) => body),
    atob((await api.call('exchange.export', { path: team_path, format: 'yaml' })).base64),
    await api.call('skill.try', { team_path, name: 'a', arguments: {}, agent_id: 'pm' }),
  ];
  await team.engine.close();
  const everything =
    JSON.stringify(shown) +
    readFileSync(join(team.home, 'journal.sqlite'), 'latin1') +
    readFileSync(store, 'utf8');
  for (const secret of Object.values(secrets)) expect(everything).not.toContain(secret);
});

test('with no keyring, that is said and nothing is stored', async () => {
  const store = join(tempFolder(), 'secrets.json');
  for (const secretStore of [keyring(store, cipher(false)), undefined]) {
    const { api } = await startTeam({ agents: ['pm'] }, () => undefined, { engine: { secretStore } });
    expect((await api.call('secret.list', {})).problem?.code).toBe('no_keyring');
    await expect(api.call('secret.set', { name: 'KEY', value: 'value' })).rejects.toThrow(/keyring/);
  }
  expect(existsSync(store)).toBe(false);
});

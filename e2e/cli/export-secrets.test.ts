import { randomBytes } from 'node:crypto';
import { mkdirSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { TRACE_FORMATS } from '../../src-main/protocol/views/trace-format';
import { unzip } from '../../src-main/team-files/export/archive';
import { cliDriver, cliWithTeam } from '../kit/cli-driver';
import { CLI, ROOT } from '../kit/paths';
import { call } from '../kit/scripted-model';

const SERVER = join(ROOT, 'node_modules/@modelcontextprotocol/server-everything/dist/index.js');
const drawn = (): string => `a1b2${randomBytes(14).toString('hex')}`;
const VALUES = { LICENCE: 'Open sesame!', API_KEY: drawn(), SHOP_TOKEN: drawn() };
const [IN_COMMENT, IN_RESULT] = [drawn(), `lin_api_${drawn()}`];
const TEAM = {
  lead: 'pm',
  inputs: { shop_token: { default: VALUES.SHOP_TOKEN }, town: { default: 'Delft' } },
  mcp_servers: { all: { command: 'node', args: [SERVER], env: { LICENCE: VALUES.LICENCE, MODE: 'fast' } } },
  agents: [
    {
      id: 'pm',
      instructions: `In {town}, use API_KEY=${VALUES.API_KEY} and {shop_token}.`,
      skills: ['all.get-env'],
    },
  ],
};

function expectNoSecret(text: string, where: string): void {
  for (const value of [...Object.values(VALUES), IN_COMMENT, IN_RESULT])
    expect(text, where).not.toContain(value);
}

test('a team, its run and its check leave without their secrets, and the team runs once it is given them', async () => {
  const here = await cliWithTeam(
    ({ results, tools }) =>
      results[0]
        ? `${IN_RESULT} ${/"LICENCE.*/.exec(results[0])?.[0].slice(0, 40)}`
        : [call(tools.find((name) => name.includes('env'))!)],
    TEAM,
  );
  here.write('team.yaml', `# token: ${IN_COMMENT}\n${readFileSync(join(here.folder, 'team.yaml'))}`);
  const { value: run } = await here.json('run', 'team.yaml', 'Go', '--allow', 'all.get-env');
  expect(run.answer).toContain(VALUES.LICENCE);

  for (const format of TRACE_FORMATS) {
    const { stdout, stderr } = await here.muster('trace', run.run_id, '--format', format, '--content');
    expectNoSecret(stdout + stderr, format);
    expect(stderr).toMatch(/leaves out 4 secrets: .*LICENCE.*LINEAR_KEY/);
    if (format === 'events') here.write('run.jsonl', stdout);
  }
  expect(await here.muster('import-trace', 'run.jsonl')).toMatchObject({ code: 0 });

  expect(await here.muster('save-check', run.run_id)).toMatchObject({ code: 0 });
  const checks = join(here.folder, 'team.checks');
  for (const name of readdirSync(checks)) expectNoSecret(readFileSync(join(checks, name), 'utf8'), name);
  expect(await here.muster('test', 'team.yaml', '--offline')).toMatchObject({
    code: 0,
    stdout: expect.not.stringContaining('changed'),
  });

  const there = cliDriver();
  const bundle = join(there.folder, 'team.muster');
  const { stderr } = await here.muster('export', 'team.yaml', '--out', bundle);
  expect(stderr).toContain('A secret in mcp_servers.all.env.LICENCE is replaced by ${secret:LICENCE}.');
  expect(stderr).toContain('must be set where it runs: SHOP_TOKEN, LICENCE, API_KEY.');
  const packed = await unzip('team.muster', readFileSync(bundle));
  for (const path of packed.paths) expectNoSecret(String(packed.read(path)), path);

  await there.muster('import', 'team.muster', '--out', 'team.yaml');
  mkdirSync(join(there.folder, 'work'), { recursive: true });
  const runThere = (env: object, ...more: string[]) =>
    there.launch(process.execPath, [CLI, 'run', 'team.yaml', 'Go', '--allow', 'all.get-env', ...more], {
      ...env,
    }).ended;
  expect((await runThere({})).stderr).toContain('There is no secret named API_KEY');
  expect((await runThere(VALUES, '--input', 'town=${secret:LICENCE}')).stderr).toContain(
    'cannot name a secret',
  );
  expect(await runThere(VALUES)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('"LICENCE": "[secret]"'),
  });
  expect(here.model.calls.at(-1)!.prompt).toContain(
    `In Delft, use API_KEY=${VALUES.API_KEY} and ${VALUES.SHOP_TOKEN}.`,
  );
}, 120_000);

test('the values of a secret file that an agent may read are in no trace and no diff', async () => {
  const [salt, next] = [drawn().slice(0, 10), drawn().slice(0, 10)];
  const steps = [
    call('read_document', { path: '.env' }),
    call('edit_file', { path: '.env', old_text: 'PORT=3000', new_text: 'PORT=80' }),
  ];
  const cli = await cliWithTeam(
    ({ results }) => (steps[results.length] ? [steps[results.length]] : `It is ${salt}.`),
    {
      lead: 'pm',
      workspace: './work',
      allow_secret_files: ['.env'],
      agents: [{ id: 'pm', skills: ['read_document', 'edit_file'] }],
    },
  );
  cli.write('work/.env', `APP_SALT=${salt} # mine\nexport PEPPER="${next}"\nPORT=3000\n`);
  const { value: run } = await cli.json('run', 'team.yaml', 'Go', '--allow', 'edit_file');
  expect(run.answer).toContain(salt);
  const trace = (await cli.muster('trace', run.run_id, '--format', 'events')).stdout;
  const diff = (await cli.muster('changes', run.run_id, '--diff')).stdout;
  expect(trace).toContain('PORT=3000');
  expect(diff).toContain('A secret file');
  for (const value of [salt, next]) expect(trace + diff).not.toContain(value);
});

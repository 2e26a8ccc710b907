import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cliWithTeam } from '../kit/cli-driver';

test('a run is saved as a check, and `test` reports pass rates, JUnit and a changed prompt', async () => {
  const replies = [
    'Four <4>',
    'Four <4>',
    'Five',
    '{"action": "add_instruction"}',
    '{"agent": "solo", "instruction": "Shout."}',
  ];
  const cli = await cliWithTeam(() => replies.shift(), { lead: 'solo', agents: [{ id: 'solo' }] });
  const report = () => readFileSync(join(cli.folder, 'out', 'junit.xml'), 'utf8');
  const { run_id } = (await cli.json('run', 'team.yaml', '2 + 2 & no more')).value;
  const saved = await cli.muster('save-check', run_id, '--contains', '<4>');
  expect(saved.stdout.trim()).toBe(join(cli.folder, 'team.checks', '2-2-no-more.check.yaml'));

  const live = await cli.muster('test', 'team.yaml', '--times', '2', '--junit', 'out/junit.xml');
  expect(live).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/scripted\n2 \+ 2 & no more +1\/2 \(50%\)/),
  });
  expect(report()).toContain('<testsuite name="Test team (scripted)" tests="1" failures="1" errors="0"');
  expect(report()).toContain('name="2 + 2 &#38; no more"');
  expect(report()).toContain('1 of 2 passed. The answer does not contain &#34;&#60;4&#62;&#34;.');
  expect((await cli.muster('test', 'team.yaml', '--offline')).code).toBe(0);

  const changed = await cli.muster('describe', 'Make it shout', '--team', 'team.yaml', '--write');
  expect(changed.stdout).toBe('~ solo: Instructions: Shout.\n');
  cli.write('team.checks/broken.check.yaml', 'version: 1\nname: x\ninput: x\nexpcet: {}\n');
  const offline = await cli.muster('test', 'team.yaml', '--offline', '--junit', 'out/junit.xml');
  expect(offline).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/prompt has changed[^]*\+Shout\.[^]*Did you mean "expect"/),
  });
  expect(report()).toContain('tests="2" failures="1" errors="1"');
});

import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cliWithTeam } from '../kit/cli-driver';

const GREET = `export default {
  name: 'greet',
  description: 'Greets someone.',
  effect: 'read',
  parameters: { type: 'object', properties: { who: { type: 'string' } }, required: ['who'] },
  settings: { word: { type: 'string', default: 'Hello', description: 'The greeting.' } },
  execute({ who }, context) {
    context.log('Greeting now');
    if (who === 'nobody') throw new Error('Nobody is there.');
    return context.settings.word + ', ' + who;
  },
};`;

async function cliWithSkills() {
  const agents = [{ id: 'pm', skills: ['greet'], skill_settings: { greet: { word: 'Servus' } } }];
  const cli = await cliWithTeam(() => undefined, { lead: 'pm', agents });
  mkdirSync(join(cli.folder, 'skills'));
  cli.write('skills/greet.js', GREET);
  cli.write('skills/broken.js', "console.log('Loading'); throw new Error('Broken.');");
  return cli;
}

test('muster skills lists what a team can use, and names what did not load', async () => {
  const { muster, json } = await cliWithSkills();
  const { code, stdout, stderr } = await muster('skills', 'team.yaml');
  expect(code).toBe(0);
  expect(stdout).toMatch(/^greet +module +read +Greets someone\.$/m);
  expect(stdout).toMatch(/^run_command +builtin +write /m);
  expect(stderr).toContain('broken did not load');
  expect((await json('skills', 'team.yaml')).value.faults).toMatchObject([
    { name: 'broken', problem: { code: 'skill_load_failed' } },
  ]);
});

test("muster try runs a skill alone, with an agent's settings and without approval", async () => {
  const { muster, workspace } = await cliWithSkills();
  const attempt = (...args: string[]) => muster('try', 'team.yaml', ...args);
  expect(await attempt('greet', '{"who":"Ada"}', '--agent', 'pm')).toMatchObject({
    code: 0,
    stdout: 'Servus, Ada\n',
    stderr: expect.stringContaining('Greeting now'),
  });
  expect(await attempt('greet', '{"who":"nobody"}')).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('Nobody is there.'),
  });
  expect((await attempt('greet')).stderr).toContain('"who" is missing');
  expect(await attempt('write_file', '{"path":"a.txt","content":"Hi"}')).toMatchObject({
    code: 0,
    stderr: '',
  });
  expect(readFileSync(join(workspace, 'a.txt'), 'utf8')).toBe('Hi');
});

import { symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { skillDriver } from '../../../e2e/kit/skill-driver';
import { needs } from '../../../e2e/kit/system';
import { parseSkillMd } from './skill-md';

const STANDARD =
  '---\nname: pdf-tools\ndescription: Für PDFs.\nmetadata:\n  a: b\n---\n\nStep one.\n\n---\nStep two.\n';
const HERMES =
  '---\nname: web.scrape_v2\ndescription: Scrapes.\nversion: 1.0\nplatforms: [linux]\nmetadata:\n  hermes:\n    tags: [a, b]\n---\nGo.';

test('both forms load, also nested and as Windows saves them', async () => {
  const { list, run, preview, log } = skillDriver({
    'skills/pdf-tools/SKILL.md': STANDARD,
    'skills/research/web/skill.md': `\uFEFF${HERMES.replaceAll('\n', '\r\n')}`,
    'skills/unnamed/SKILL.md': Buffer.from('\uFEFF---\ndescription: Wide.\n---\nÄ', 'utf16le'),
    'skills/unnamed/index.js': 'console.log("a support file ran")',
    'skills/bare/SKILL.md': '# No front matter',
    'skills/mute/SKILL.md': '---\nname: mute\n---\nText',
  });
  const { skills, faults } = await list();
  expect(
    skills.filter(({ source }) => source === 'skill_md').map(({ name, description }) => [name, description]),
  ).toEqual([
    ['pdf-tools', 'Für PDFs.'],
    ['unnamed', 'Wide.'],
    ['web.scrape_v2', 'Scrapes.'],
  ]);
  expect(faults.map(({ problem }) => problem.message)).toEqual([
    expect.stringMatching(/^bare.*two --- lines/),
    expect.stringMatching(/^mute.*description/),
  ]);
  expect([await run('pdf-tools'), await run('web.scrape_v2')]).toEqual([
    'Step one.\n\n---\nStep two.',
    'Go.',
  ]);
  expect([await preview('pdf-tools'), log]).toEqual([undefined, []]);
});

test('support files can be read, and nothing outside the folder', async () => {
  needs('symbolic links');
  const { run, at } = skillDriver({
    'skills/pdf-tools/SKILL.md': STANDARD,
    'skills/pdf-tools/references/a.md': 'Details.',
    'private.txt': 'no',
  });
  symlinkSync(at('private.txt'), at('skills/pdf-tools/link'));
  expect(await run('pdf-tools')).toMatch(/reads: references\/a\.md$/);
  expect(await run('pdf-tools', { file: 'references/a.md' })).toBe('Details.');
  for (const file of ['../../private.txt', at('private.txt'), 'link'])
    await expect(run('pdf-tools', { file })).rejects.toThrow('outside');
  await expect(run('pdf-tools', { file: 'absent.md' })).rejects.toThrow('no file absent.md');
});

test('a colon in the description and a no-break space are understood', () => {
  const { description } = parseSkillMd(
    '---\ndescription:\u00A0Use when: asked\n  for a menu.\nname: a\n---\n',
  );
  expect(description).toBe('Use when: asked for a menu.');
});

test('any description and body come back as they were written', () => {
  const lines = fc.array(fc.oneof(fc.string(), fc.constant('---'))).map((parts) => parts.join('\n').trim());
  fc.assert(
    fc.property(lines.filter(Boolean), lines, (description, body) => {
      expect(parseSkillMd(`---\n${stringify({ description })}---\n${body}`)).toEqual({ description, body });
    }),
    { seed: 1 },
  );
});

import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

const ROOT = join(import.meta.dirname, '..');

/** A file, what it imports, and what the linter must say of it. */
const CASES: [string, string, string?][] = [
  ['src-main/protocol/a.ts', '../team/parse', 'protocol imports no other folder'],
  ['src-main/protocol/b.ts', 'node:fs', 'no Node built-ins'],
  ['src-main/protocol/c.ts', 'zod'],
  ['src-main/journal/a.ts', '../bus/socket', 'journal imports only protocol'],
  ['src-main/journal/deep/b.ts', '../../protocol/events'],
  ['src-main/skills/a.ts', '../workspace/write'],
  ['src-main/models/a.ts', '../workspace/write', 'models imports only protocol'],
  ['src-main/workspace/a.ts', '../skills/api', 'workspace imports only protocol'],
  ['src-main/agent/a.ts', '../engine/engine', 'meet only on the bus'],
  ['src-main/engine/a.ts', '../agent/main', 'meet only on the bus'],
  ['src-main/engine/b.ts', '../hosts/home', 'Nothing imports a host'],
  ['src-main/engine/runs/a.ts', '../features/checks', 'The core imports no feature'],
  ['src-main/engine/agents/a.ts', '../../domain/features/plans', 'The core imports no feature'],
  ['src-main/domain/run/a.ts', '../features/plans', 'The core imports no feature'],
  ['src-main/engine/runs/b.ts', 'acp', 'The core knows no feature'],
  ['src-main/engine/features/one/b.ts', 'acp'],
  ['src-main/engine/features/one/a.ts', '../../runs/run'],
  ['src-main/engine/c.ts', '../journal/journal'],
  ['src-main/engine/d.ts', '../../e2e/kit/scripted-model', 'nothing outside itself'],
  ['src-main/hosts/cli/a.ts', 'electron', 'Only hosts/electron'],
  ['src-main/hosts/electron/a.ts', 'electron'],
  ['src-main/domain/a.ts', '../models/pool', 'only protocol'],
  ['src-main/domain/b.ts', 'node:fs', 'browser'],
  ['src-renderer/app/a.ts', '../../src-main/protocol/api', 'only @protocol'],
  ['src-renderer/app/b.ts', '@protocol/../team/parse', 'only @protocol'],
  ['src-renderer/app/c.ts', 'path', 'no Node built-ins'],
  ['src-renderer/app/d.ts', '../features/chat/Chat'],
  ['src-renderer/features/chat/a.ts', '../canvas/Canvas', 'Features do not import each other'],
  ['src-renderer/entities/run/a.ts', '../../features/chat/Chat', 'ui and bridge come first'],
  ['src-renderer/features/chat/b.ts', '@protocol/api'],
  ['skills/one/a.ts', '../../src-main/skills/api', 'only muster/skill'],
  ['skills/one/b.ts', 'muster/skill'],
  ['src-main/protocol/a.test.ts', '../engine/engine'],
  ['src-main/bus/hen.ts', './egg', 'cycle'],
  ['src-main/bus/egg.ts', './hen', 'cycle'],
];

test('the linter refuses each import that crosses a layer, and no other', () => {
  const project = mkdtempSync(join(tmpdir(), 'muster-lint-'));
  onTestFinished(() => rmSync(project, { recursive: true }));
  for (const file of ['.oxlintrc.json', 'scripts/lint-layers.mjs'])
    cpSync(join(ROOT, file), join(project, file));
  for (const [file, specifier] of CASES) {
    mkdirSync(dirname(join(project, file)), { recursive: true });
    writeFileSync(join(project, file), `import * as other from '${specifier}';\nexport default [other];\n`);
  }

  const oxlint = join(ROOT, 'node_modules/oxlint/bin/oxlint');
  const { stdout, status } = spawnSync(process.execPath, [oxlint, '--format=json'], {
    cwd: project,
    encoding: 'utf8',
  });

  const said = JSON.parse(stdout).diagnostics.map((one: any) => [one.filename, one.message]);
  const expected = CASES.filter(([, , words]) => words).map(([file, , words]) => [
    file,
    expect.stringContaining(words!),
  ]);
  expect(Object.fromEntries(said)).toEqual(Object.fromEntries(expected));
  expect(status).toBe(1);
});

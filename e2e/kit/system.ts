// What not every system has. A test that lacks something is skipped from there on, and its report says why.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { TestRunner } from 'vitest';
import { attempt } from '../../src-main/domain/attempt';
import { HAS_PYTHON, IS_WINDOWS } from './processes';

/** Windows lets only an administrator, or a user in developer mode, make one. */
function canLink(): boolean {
  const folder = mkdtempSync(join(tmpdir(), 'muster-link-'));
  const made = attempt(() => (symlinkSync('there', join(folder, 'here')), true));
  rmSync(folder, { recursive: true });
  return made === true;
}

let hasPython3: boolean | undefined;

const HAS = {
  /** Commands run in `/bin/sh`, where Windows has `cmd.exe`. */
  sh: () => !IS_WINDOWS,
  /** Any but a kill, and to a group of processes. */
  signals: () => !IS_WINDOWS,
  'file modes': () => !IS_WINDOWS,
  'Unix paths': () => !IS_WINDOWS,
  'symbolic links': canLink,
  Python: () => HAS_PYTHON,
  /** By that name, which Windows often lacks. */
  python3: () => (hasPython3 ??= spawnSync('python3', ['-V']).status === 0),
  'a pseudo-terminal': () => !IS_WINDOWS && HAS_PYTHON,
};

export function needs(...features: (keyof typeof HAS)[]): void {
  const lacking = features.filter((feature) => !HAS[feature]());
  if (lacking.length > 0) TestRunner.getCurrentTest()!.context.skip(`It needs ${lacking.join(' and ')}.`);
}

export const PRINT_FILE = IS_WINDOWS ? 'type' : 'cat';

import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { attempt } from '../../domain/attempt';
import { toProblem } from '../../domain/problem';
import { describeFindings, verdictOn } from '../../domain/words/doctor';
import { type Finding, PARTS } from '../../protocol/views/doctor';
import { readTeamFile } from '../../team-files/file';
import { dataFolder } from '../home';
import type { WithEngine } from './host';
import { EXIT, print, printJson } from './output';

/** An engine that cannot start is a finding too. Nothing else can be tested without one. */
function notStarted(error: unknown): Finding {
  const cause = toProblem(error);
  const hasFolder = attempt(() => statSync(dataFolder()).isDirectory());
  const link = cause.code === 'internal' ? 'bus' : hasFolder ? 'journal' : 'data_folder';
  const hint = cause.hint ?? 'Build or install Muster again.';
  return { link, status: 'failed', detail: cause.message, problem: { ...cause, hint } };
}

/** Prints each part as soon as it is tested, and gives the exit code. A warning is no failure. */
export async function doctor(
  withEngine: WithEngine,
  file: string | undefined,
  json = false,
): Promise<number> {
  if (file !== undefined) await readTeamFile(file);
  const target = { team_path: file === undefined ? undefined : resolve(file), trust: true };
  const findings: Finding[] = [];
  const report = (found: Finding[]): void => {
    findings.push(...found);
    if (!json) print(describeFindings(found));
  };
  let started = false;
  await withEngine(async (api) => {
    started = true;
    for (const part of PARTS) report(await api.call('doctor.check', { part, ...target }));
  }).catch((error: unknown) => (started ? Promise.reject(error) : report([notStarted(error)])));

  const ok = findings.every(({ status }) => status !== 'failed');
  if (json) printJson({ ok, checks: findings });
  else print(`\n${verdictOn(findings)}${started ? '' : ' Mend it, and the rest can be tested.'}`);
  return ok ? EXIT.done : EXIT.failed;
}

// The project template as it ships, on a scripted model.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT } from '../../../src-main/domain/team/project';
import { startTeam } from '../../kit/engine-driver';
import type { ModelOptions, Script } from '../../kit/scripted-model';

export async function startProject(
  script: Script,
  files: Record<string, string>,
  { team = {}, ...options }: ModelOptions & { team?: object } = {},
) {
  const inWork = Object.fromEntries(Object.entries(files).map(([path, text]) => [`work/${path}`, text]));
  const started = await startTeam({ ...PROJECT, ...team }, script, { ...options, files: inWork });
  // Its agents then stay from turn to turn.
  await started.api.call('team.activate', { path: started.path });
  return { ...started, read: (path: string) => readFileSync(join(started.workspace, path), 'utf8') };
}

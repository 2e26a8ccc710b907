import { subjectOfMessage } from '../../../domain/files/attached';
import type { Api } from '../../../protocol/api';
import type { JsonOption } from '../options';
import { oneLine, printJson, printTable, tell } from '../output';
import { allRuns } from './lookup';

export async function listRuns(api: Api, { json }: JsonOption): Promise<void> {
  const runs = await allRuns(api);
  if (json) return printJson(runs);
  if (runs.length === 0) return tell('No runs yet.');
  const time = new Intl.DateTimeFormat(undefined, { dateStyle: 'short', timeStyle: 'short' });
  printTable([
    ['RUN', 'STATUS', 'STARTED', 'TEAM', 'PROMPT'],
    ...runs.map((run) => [
      run.run_id,
      run.status,
      time.format(run.started_at),
      oneLine(run.team_name, 24),
      oneLine(subjectOfMessage(run.prompt), 48),
    ]),
  ]);
}

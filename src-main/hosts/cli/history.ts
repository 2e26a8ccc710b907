import type { Api } from '../../protocol/api';
import { allRuns, eventsOf, findRun } from './lookup';
import { oneLine, printJson, printTable, tell } from './output';

export const TRACE_FORMATS = ['hiacp', 'events'] as const;
export type TraceFormat = (typeof TRACE_FORMATS)[number];

export async function listRuns(api: Api, json: boolean | undefined): Promise<void> {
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
      oneLine(run.prompt, 48),
    ]),
  ]);
}

export async function printTrace(api: Api, wanted: string, format: TraceFormat): Promise<void> {
  const { run_id } = await findRun(api, wanted);
  for await (const event of eventsOf(api, run_id)) {
    if (format === 'events') printJson(event);
    else if (event.type === 'message') printJson(event.message);
  }
}

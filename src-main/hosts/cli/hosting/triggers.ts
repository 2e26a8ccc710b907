import { resolve } from 'node:path';
import { describeStart, describeTrigger } from '../../../domain/features/triggers/kinds';
import { describeProblem } from '../../../domain/problem';
import type { Api } from '../../../protocol/api';
import type { TriggerStatus } from '../../../protocol/commands/unattended/triggers';
import type { JsonOption } from '../options';
import { oneLine, print, printJson, printTable, tell } from '../output';
import { localTime } from './words';

const SHOWN_FIRINGS = 20;

function stateOf({ paused, hosted, on, changed }: TriggerStatus): string {
  if (paused) return 'paused';
  if (hosted) return 'hosted';
  return on ? 'on in the app' : changed ? 'off, since it changed' : 'off';
}

export async function showTriggers(
  api: Api,
  file: string,
  { resume, json }: JsonOption & { resume?: string },
): Promise<void> {
  const team_path = resolve(file);
  if (resume !== undefined) await api.call('trigger.resume', { team_path, trigger_id: resume });
  const { triggers, history } = await api.call('trigger.list', { team_path });
  if (json) return printJson({ triggers, history });
  if (triggers.length === 0) tell('The team has no triggers.');
  else
    printTable([
      ['ID', 'TRIGGER', 'STATE', 'NEXT'],
      ...triggers.map((one) => [
        one.trigger_id,
        describeTrigger(one.trigger),
        stateOf(one),
        one.next.map(localTime).join(', '),
      ]),
    ]);
  for (const { trigger_id, paused, fault } of triggers) {
    if (fault) tell(`${trigger_id}: ${describeProblem(fault)}`);
    if (paused)
      tell(
        `${trigger_id}: ${describeProblem(paused)}\nTo go on: muster triggers ${file} --resume ${trigger_id}`,
      );
  }
  if (history.length === 0) return;
  print('');
  printTable([
    ['FIRED', 'RUN', 'BY', 'STATE', ''],
    ...history
      .slice(0, SHOWN_FIRINGS)
      .map(({ at, run_id, kind, source, path, state, error }) => [
        localTime(at),
        run_id,
        oneLine(path ?? describeStart({ kind, name: source }), 50),
        state,
        oneLine(error?.message ?? ''),
      ]),
  ]);
}

// `muster a2a publish`: serves a team until it is ended, and tells what its callers do.
import { describePayment } from '../../domain/features/payments/words';
import { describeProblem, toProblem } from '../../domain/problem';
import type { Api } from '../../protocol/api';
import type { RunSummary } from '../../protocol/events/events';
import type { Payment } from '../../protocol/events/money';
import { type Listen, CALLER_CHAT_PREFIX } from '../../protocol/frames/outside';
import { endSignalled } from './host';
import { oneLine, print, tell, warnOfPlainHttp } from './output';
import { openToRun, tellOfHostedModels } from './runs/open';
import { approveCommand, describeApproval } from './runs/waits';

export interface PublishOptions extends Listen {
  allow?: string[];
}

/** A line when a task begins and ends, and each approval that it waits for. */
function logTasks(api: Api, teamPath: string): () => void {
  const begun = new Set<string>();
  // A run's notice comes again whenever another host writes.
  const ended = new Set<string>();
  const asked = new Set<string>();
  let turn = Promise.resolve();

  async function log({ run_id, prompt, status, error, ended_at }: RunSummary): Promise<void> {
    if (ended.has(run_id)) return;
    if (!begun.has(run_id)) {
      begun.add(run_id);
      const [start] = await api.call('run.events', { run_id, after: 0 });
      const caller = start?.type === 'run_started' ? start.visit?.caller : undefined;
      tell(`${run_id}  ${oneLine(caller ?? '')} asks: ${oneLine(prompt)}`);
    }
    if (ended_at !== null) {
      begun.delete(run_id);
      ended.add(run_id);
      for (const entry of await api.call('ledger.list', { run_id }))
        if (entry.side === 'seller') tell(`${run_id}  ${oneLine(describePayment(entry as Payment), 400)}`);
      return tell(`${run_id}  ${status}${error ? `: ${oneLine(describeProblem(error), 400)}` : ''}`);
    }
    for (const approval of await api.call('approval.list', {})) {
      if (approval.run_id !== run_id || asked.has(approval.approval_id)) continue;
      asked.add(approval.approval_id);
      tell(
        `${run_id}  ${describeApproval(approval, approval.agent_id)}\nTo answer: ${approveCommand(approval)}`,
      );
    }
  }

  return api.subscribe((notice) => {
    if (
      notice.type !== 'run' ||
      notice.run.team_path !== teamPath ||
      !notice.run.chat_id.startsWith(CALLER_CHAT_PREFIX)
    )
      return;
    turn = turn.then(() => log(notice.run)).catch((error: unknown) => tell(toProblem(error).message));
  });
}

export async function publish(api: Api, file: string, options: PublishOptions): Promise<void> {
  const { path: team_path, team } = await openToRun(api, file);
  await tellOfHostedModels(api, team_path);
  if (team.payments?.facilitator) {
    const problems = await api.call('payments.status', { team_path }).then(
      (status) => status.problems,
      (error: unknown) => [describeProblem(toProblem(error))],
    );
    for (const problem of problems) tell(`Warning: ${problem}`);
  }
  const { url = '', keys } = await api.call('a2a.publish', { team_path, ...options });
  const stopLogging = logTasks(api, team_path);
  const ended = endSignalled();
  tell(`${team.name} is published over A2A. Ctrl-C ends that.`);
  for (const { id } of team.agents.filter((agent) => agent.public))
    tell(`Public agent: ${url}/agents/${encodeURIComponent(id)}`);
  if (keys.length === 0) tell(`Nobody has a key yet. To make one: muster a2a add-key ${file} NAME`);
  warnOfPlainHttp(options, url);
  print(url);
  await ended;
  stopLogging();
}

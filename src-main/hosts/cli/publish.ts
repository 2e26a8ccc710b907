// `muster a2a publish`: serves a team until it is ended, and tells what its callers do.
import { describePayment } from '../../domain/features/payments/words';
import { describeProblem, toProblem } from '../../domain/problem';
import type { Api } from '../../protocol/api';
import type { RunSummary } from '../../protocol/events/events';
import type { Payment } from '../../protocol/events/money';
import { type Listen, CALLER_CHAT_PREFIX } from '../../protocol/frames/outside';
import { followUnattendedRuns } from '../unattended-runs';
import { endSignalled } from './host';
import { oneLine, print, tell, warnOfPlainHttp } from './output';
import { openToRun, tellOfHostedModels } from './runs/open';
import { approveCommand, describeApproval } from './runs/waits';

export interface PublishOptions extends Listen {
  allow?: string[];
}

/** A line when a task begins and ends, and each approval that it waits for. */
function logTasks(api: Api, teamPath: string): () => Promise<void> {
  const matters = ({ team_path, chat_id }: RunSummary): boolean =>
    team_path === teamPath && chat_id.startsWith(CALLER_CHAT_PREFIX);
  return followUnattendedRuns(api, matters, {
    began: ({ run_id, prompt }, { start }) =>
      tell(`${run_id}  ${oneLine(start.visit?.caller ?? '')} asks: ${oneLine(prompt)}`),
    waits({ run_id }, { start }, wait) {
      // A question goes to the caller. So does an approval, where that is one of the user's own teams.
      if (!('approval' in wait) || start.visit?.from_run) return;
      const { approval } = wait;
      tell(
        `${run_id}  ${describeApproval(approval, approval.agent_id)}\nTo answer: ${approveCommand(approval)}`,
      );
    },
    async ended({ run_id, status, error }) {
      for (const entry of await api.call('ledger.list', { run_id }))
        if (entry.side === 'seller') tell(`${run_id}  ${oneLine(describePayment(entry as Payment), 400)}`);
      tell(`${run_id}  ${status}${error ? `: ${oneLine(describeProblem(error), 400)}` : ''}`);
    },
    failed: (problem) => tell(describeProblem(problem)),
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
  await stopLogging();
}

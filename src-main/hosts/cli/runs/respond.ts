import type { Command } from 'commander';
import { fail } from '../../../domain/problem';
import { readRun } from '../../../domain/run-feed';
import { decisionsFor } from '../../../domain/run/approvals';
import type { Api } from '../../../protocol/api';
import { Decision } from '../../../protocol/events/approval';
import { type WithEngine, withApi } from '../host';
import { type JsonOption, commandOnRun, oneOf } from '../options';
import { print, printJson, tell } from '../output';
import { byPrefix, findRun } from './lookup';
import { approveCommand, describeApproval, questionsOf } from './waits';

async function listApprovals(api: Api, { json }: JsonOption): Promise<void> {
  const approvals = await api.call('approval.list', {});
  if (json) return printJson(approvals);
  if (approvals.length === 0) return tell('Nothing waits for approval.');
  const entries = approvals.map((approval) =>
    [
      `Run ${approval.run_id} of ${approval.team_name}`,
      describeApproval(approval, approval.agent_id),
      `To answer: ${approveCommand(approval)}`,
    ].join('\n'),
  );
  print(entries.join('\n\n'));
}

export async function confirm(api: Api, run_id: string): Promise<void> {
  const { status } = await api.call('run.get', { run_id });
  const needsResume = status === 'paused' || status === 'interrupted';
  tell(needsResume ? `Recorded. To continue: muster resume ${run_id}` : 'Recorded.');
}

async function approve(
  api: Api,
  wanted: string,
  decision: Decision,
  { result, reason, prefix }: { result?: string; reason?: string; prefix?: string },
): Promise<void> {
  const open = await api.call('approval.list', {});
  const approval = byPrefix(open, (one) => one.approval_id, wanted, 'open approval', 'muster approvals');
  const { approval_id, run_id } = approval;
  const choices = decisionsFor(approval);
  if (!choices.includes(decision)) fail('bad_input', `This approval takes one of: ${choices.join(', ')}.`);
  if ((decision === 'supply') !== (result !== undefined)) {
    fail('bad_input', 'The decision "supply" and --result TEXT go together.');
  }
  if (reason !== undefined && decision !== 'deny')
    fail('bad_input', '--reason goes with the decision "deny".');
  await api.call('approval.respond', { approval_id, decision, supplied: result ?? reason, prefix });
  await confirm(api, run_id);
}

/** Answers the run's oldest open question, unless `--question` names another. */
async function answer(
  api: Api,
  wanted: string,
  text: string,
  { question: questionId }: { question?: string },
): Promise<void> {
  const { run_id } = await findRun(api, wanted);
  const questions = questionsOf(await readRun(api, run_id));
  const question = questionId
    ? byPrefix(
        questions,
        (one) => one.request_id,
        questionId,
        'open question',
        `muster resume ${run_id} --json`,
      )
    : (questions[0] ?? fail('not_found', `Run ${run_id} has no open question.`));
  await api.call('run.answer', { run_id, request_id: question.request_id, text });
  await confirm(api, run_id);
}

export function addRespondCommands(program: Command, withEngine: WithEngine): void {
  program
    .command('approvals')
    .description('list what waits for your approval')
    .option('--json', 'print a JSON array')
    .action(withApi(withEngine, listApprovals));

  program
    .command('approve')
    .description('record your decision on an approval')
    .argument('<id>', 'an approval id, or the start of one')
    .argument('<decision>', Decision.options.join(', '), oneOf(Decision.options))
    .option('--result <text>', 'the result to use, for "supply"')
    .option('--reason <text>', 'for "deny": what the agent is told')
    .option('--prefix <words>', 'for "allow-always": cover every command that begins so, such as "npm test"')
    .action(withApi(withEngine, approve));

  commandOnRun(program, 'answer', 'record your answer to an agent’s question')
    .argument('<text>', 'your answer')
    .option('--question <id>', 'which question, if not the oldest')
    .action(withApi(withEngine, answer));
}

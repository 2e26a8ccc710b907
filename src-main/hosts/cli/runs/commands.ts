import { type Command, Option } from 'commander';
import { toProblem } from '../../../domain/problem';
import { detailsOf } from '../../../engine/runs/result';
import type { Api } from '../../../protocol/api';
import { breakOption } from '../debugger/holds';
import { type WithEngine, withApi } from '../host';
import { signInOption } from '../hosting/sign-in';
import { type JsonOption, allowOption, collect, commandOnRun, commandOnTeam, wholeNumber } from '../options';
import { printJson } from '../output';
import { ask } from './ask';
import { listRuns } from './history';
import { inputOption } from './inputs';
import { modeOption } from './mode';
import { resumeRun, startRun, stopRun } from './run';

/** With --json there is always one object on stdout, even if no run could start. */
export function withReport<Given extends unknown[]>(
  withEngine: WithEngine,
  action: (api: Api, ...given: Given) => Promise<number>,
): (this: Command, ...given: Given) => Promise<void> {
  return async function (...given) {
    try {
      await withApi(withEngine, action)(...given);
    } catch (error) {
      if (this.opts<JsonOption>().json)
        printJson({ run_id: null, status: 'failed', answer: null, error: toProblem(error), ...detailsOf() });
      throw error;
    }
  };
}

export function addRunCommands(program: Command, withEngine: WithEngine): void {
  commandOnTeam(program, 'run', 'give a team a task, and print its answer')
    .argument('<prompt>', 'the task, or - to read it from stdin')
    .option('--json', 'print one JSON object')
    .option('--to <agent>', 'speak to this agent in place of the lead')
    .option('--chat <id>', 'go on with this chat')
    .addOption(new Option('--continue', 'go on with the team’s latest chat').conflicts('chat'))
    .option('--workspace <dir>', 'work in this folder in place of the team’s; the chat keeps it')
    .option('--attach <file>', 'send a file with the task; may be repeated', collect)
    .addOption(modeOption())
    .addOption(inputOption())
    .addOption(allowOption())
    .addOption(signInOption())
    .addOption(breakOption())
    .action(withReport(withEngine, startRun));

  program
    .command('ask')
    .description('answer with passages quoted from a folder; needs no model')
    .argument('<question...>', 'what you want to know')
    .option('--folder <path>', 'the folder of documents (default: Muster’s own docs)')
    .option('--json', 'print one JSON object')
    .action(withReport(withEngine, ask));

  program
    .command('runs')
    .description('list runs, newest first')
    .option('--json', 'print a JSON array')
    .action(withApi(withEngine, listRuns));

  commandOnRun(program, 'resume', 'continue a paused or interrupted run')
    .option('--more', 'give a run that met a limit as much again')
    .option('--json', 'print one JSON object')
    .addOption(modeOption())
    .addOption(allowOption())
    .addOption(signInOption())
    .addOption(breakOption())
    .action(withReport(withEngine, resumeRun));

  commandOnRun(program, 'stop', 'stop a run, wherever it was started')
    .option('--command <id>', 'stop only this background command of it', wholeNumber(1))
    .action(withApi(withEngine, stopRun));
}

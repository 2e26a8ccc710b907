import { Command, InvalidArgumentError, Option } from 'commander';
import { version } from '../../../package.json';
import type { Api } from '../../protocol/api';
import { Decision } from '../../protocol/approval';
import { toProblem } from '../../protocol/problem';
import { TRACE_FORMATS } from '../../protocol/trace-format';
import { pageFolder } from '../page';
import { type AskOptions, ask } from './ask';
import { addCheckCommands } from './checks';
import { doctor } from './doctor';
import { addDebuggerCommands } from './debugger-commands';
import { addExchangeCommands } from './exchange';
import { listRuns } from './history';
import { breakOption } from './holds';
import { engineHost } from './host';
import { inputOption } from './inputs';
import { addMcpCommands } from './mcp';
import { addModelCommands } from './models';
import { addInspectCommands } from './inspect';
import { addNetworkCommands } from './network/commands';
import { addNewTeamCommands } from './new-team';
import { addOutsideCommands } from './outside';
import { printJson } from './output';
import { answer, approve, listApprovals } from './respond';
import { type ResumeOptions, type RunOptions, resumeRun, startRun, stopRun } from './run';
import { serve } from './serve';
import { listSkills, trySkill } from './skills';
import { addStorageCommands } from './storage';
import { type TraceOptions, readTrace, writeTrace } from './trace-files';
import { validate } from './validate';

const TEAM = 'a team file, in YAML or JSON';
const RUN = 'a run id, or enough of its start to tell it apart';

function oneOf(choices: readonly string[]): (value: string) => string {
  return (value) => {
    if (choices.includes(value.toLowerCase())) return value.toLowerCase();
    throw new InvalidArgumentError(`Choose from: ${choices.join(', ')}.`);
  };
}

function toPort(value: string): number {
  if (/^\d+$/.test(value) && Number(value) <= 65_535) return Number(value);
  throw new InvalidArgumentError('A port is a number up to 65535.');
}

const allowOption = (): Option =>
  new Option(
    '--allow <skills>',
    'skills that need no approval, with commas between them; "*" is all',
  ).argParser((value, earlier: string[] | undefined) => [
    ...(earlier ?? []),
    ...value.split(/[\s,]+/).filter(Boolean),
  ]);

/** The `muster` command. An action fails by throwing, or by setting `process.exitCode`. */
export function createProgram(buildFolder: string): Command {
  const withEngine = engineHost(buildFolder);

  /** With --json there is always one object on stdout, even if no run could start. */
  async function reportRun({ json }: ResumeOptions, work: (api: Api) => Promise<number>): Promise<void> {
    try {
      process.exitCode = await withEngine(work);
    } catch (error) {
      if (json) printJson({ run_id: null, status: 'failed', answer: null, error: toProblem(error) });
      throw error;
    }
  }

  const program = new Command('muster')
    .description('Run teams of AI agents, and see every message between them.')
    .version(version)
    .addHelpText('after', '\nMUSTER_HOME sets the data folder.')
    .addHelpText(
      'after',
      'Exit codes: 0 done, 1 the run or check failed, 2 bad input, 3 paused for a person.',
    )
    .exitOverride();

  program
    .command('run')
    .description('give a team a task, and print its answer')
    .argument('<team>', TEAM)
    .argument('<prompt>', 'the task')
    .option('--json', 'print one JSON object')
    .option('--to <agent>', 'speak to this agent in place of the lead')
    .option('--chat <id>', 'go on with this chat')
    .addOption(new Option('--continue', 'go on with the team’s latest chat').conflicts('chat'))
    .addOption(inputOption())
    .addOption(allowOption())
    .addOption(breakOption())
    .action((team: string, prompt: string, options: RunOptions) =>
      reportRun(options, (api) => startRun(api, team, prompt, options)),
    );

  program
    .command('ask')
    .description('answer with passages quoted from a folder; needs no model')
    .argument('<question...>', 'what you want to know')
    .option('--folder <path>', 'the folder of documents (default: Muster’s own docs)')
    .option('--json', 'print one JSON object')
    .action((words: string[], options: AskOptions) =>
      reportRun(options, (api) => ask(api, words.join(' '), options)),
    );

  program
    .command('runs')
    .description('list runs, newest first')
    .option('--json', 'print a JSON array')
    .action(({ json }: { json?: boolean }) => withEngine((api) => listRuns(api, json)));

  program
    .command('resume')
    .description('continue a paused or interrupted run')
    .argument('<run>', RUN)
    .option('--json', 'print one JSON object')
    .addOption(allowOption())
    .addOption(breakOption())
    .action((run: string, options: ResumeOptions) =>
      reportRun(options, (api) => resumeRun(api, run, options)),
    );

  program
    .command('stop')
    .description('stop a run, wherever it was started')
    .argument('<run>', RUN)
    .action((run: string) => withEngine((api) => stopRun(api, run)));

  program
    .command('trace')
    .description('export a run, without its secrets')
    .argument('<run>', RUN)
    .option(
      '--format <format>',
      `${TRACE_FORMATS.join(', ')} (default: as --out ends, or hiacp)`,
      oneOf(TRACE_FORMATS),
    )
    .option('--out <path>', 'write to this file in place of stdout')
    .option('--content', 'put prompts and results in OTLP spans')
    .action((run: string, options: TraceOptions) => withEngine((api) => writeTrace(api, run, options)));

  program
    .command('import-trace')
    .description('read a run that was exported as events, and print its new id')
    .argument('<file>', 'what `trace --format events` wrote')
    .option('--json', 'print one JSON object')
    .action((file: string, { json }: { json?: boolean }) => withEngine((api) => readTrace(api, file, json)));

  addInspectCommands(program, withEngine);
  addDebuggerCommands(program, { withEngine, reportRun, allowOption, RUN });

  program
    .command('approvals')
    .description('list what waits for your approval')
    .option('--json', 'print a JSON array')
    .action(({ json }: { json?: boolean }) => withEngine((api) => listApprovals(api, json)));

  program
    .command('approve')
    .description('record your decision on an approval')
    .argument('<id>', 'an approval id, or the start of one')
    .argument('<decision>', Decision.options.join(', '), oneOf(Decision.options))
    .option('--result <text>', 'the result to use, for "supply"')
    .action((id: string, decision: Decision, { result }: { result?: string }) =>
      withEngine((api) => approve(api, id, decision, result)),
    );

  program
    .command('answer')
    .description('record your answer to an agent’s question')
    .argument('<run>', RUN)
    .argument('<text>', 'your answer')
    .option('--question <id>', 'which question, if not the oldest')
    .action((run: string, text: string, { question }: { question?: string }) =>
      withEngine((api) => answer(api, run, text, question)),
    );

  program
    .command('validate')
    .description('check a team file, and whether its models and skills are there')
    .argument('<team>', TEAM)
    .option('--trust', 'this once, load its own skills, start its MCP servers and call other machines')
    .action((team: string, { trust }: { trust?: boolean }) => validate(withEngine, team, trust));

  program
    .command('doctor')
    .description('test each link from the data folder to the model, and name the mend for what fails')
    .argument('[team]', 'a team file, to test its models, skills and MCP servers')
    .option('--json', 'print one JSON object')
    .action(async (team: string | undefined, { json }: { json?: boolean }) => {
      process.exitCode = await doctor(withEngine, team, json);
    });

  program
    .command('skills')
    .description('list the skills that a team can use, and those that fail to load')
    .argument('<team>', TEAM)
    .option('--json', 'print one JSON object')
    .action((team: string, { json }: { json?: boolean }) => withEngine((api) => listSkills(api, team, json)));

  program
    .command('try')
    .description('run one skill alone, without asking for approval')
    .argument('<team>', TEAM)
    .argument('<skill>', 'the skill’s name')
    .argument('[arguments]', 'a JSON object', '{}')
    .option('--agent <agent>', 'use this agent’s settings and model')
    .action((team: string, skill: string, given: string, { agent }: { agent?: string }) =>
      withEngine((api) => trySkill(api, team, skill, given, agent)),
    );

  addExchangeCommands(program, withEngine, TEAM);

  program
    .command('serve')
    .description('show the app in a browser on this machine')
    .option('--port <port>', 'the port on 127.0.0.1 (default: a free one)', toPort)
    .action(({ port = 0 }: { port?: number }) =>
      engineHost(buildFolder, { withWindow: true })((_, transport) =>
        serve(transport, pageFolder(buildFolder), port),
      ),
    );

  addMcpCommands(program, withEngine, { oneOf, toPort });
  addNewTeamCommands(program, withEngine);
  addCheckCommands(program, withEngine, allowOption);
  addOutsideCommands(program, withEngine, { allowOption, toPort });
  addStorageCommands(program, withEngine, buildFolder);
  addModelCommands(program, withEngine);
  addNetworkCommands(program, withEngine, buildFolder, allowOption);
  return program;
}

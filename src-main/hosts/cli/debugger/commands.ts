import { Argument, type Command, Option } from 'commander';
import { type WithEngine, withApi } from '../host';
import { allowOption, commandOnRun } from '../options';
import { withReport } from '../runs/commands';
import { compare } from './compare';
import { DEBUG_ACTIONS, debugRun } from './debug';
import { forkRun } from './fork';
import { breakOption, toContent } from './holds';

const EDITS = ['text', 'content', 'to'];

function withEdits(command: Command): Command {
  return command
    .option('--text <text>', 'the message’s new text')
    .addOption(
      new Option('--content <json>', 'the message’s whole new content')
        .argParser(toContent)
        .conflicts('text'),
    )
    .option('--to <agent>', 'send the message to this agent instead');
}

export function addDebuggerCommands(program: Command, withEngine: WithEngine): void {
  withEdits(
    commandOnRun(
      program,
      'debug',
      'pause or step a run, wherever it was started, and decide about a held message',
    ),
  )
    .addArgument(new Argument('[action]', 'what to do').choices(DEBUG_ACTIONS).default('show'))
    .option('--message <id>', 'which held message (default: the oldest)')
    .addOption(breakOption())
    .option('--json', 'for "show": print one JSON object')
    .action(withApi(withEngine, debugRun));

  withEdits(commandOnRun(program, 'fork', 'run again from a message or step, reusing all that came before'))
    .option('--at <point>', 'an event’s number or a message’s id (default: the first message)')
    .addOption(new Option('--answer <text>', 'answer the request by hand').conflicts([...EDITS, 'drop']))
    .addOption(new Option('--drop', 'drop the message').conflicts(EDITS))
    .option('--current', 'use the team’s current instructions, models and limits')
    .option('--list', 'only list the run’s messages and steps, with their numbers')
    .option('--dry-run', 'only say what the fork would reuse, and not undo')
    .addOption(breakOption())
    .addOption(allowOption())
    .option('--json', 'print JSON')
    .action(withReport(withEngine, forkRun));

  commandOnRun(program, 'compare', 'show where two runs diverge, with their answers, files, tokens and time')
    .argument('[other]', 'a second run (default: the run that the first was forked from)')
    .addOption(new Option('--diff', 'show how their files differ').conflicts('json'))
    .option('--json', 'print one JSON object')
    .action(withApi(withEngine, compare));
}

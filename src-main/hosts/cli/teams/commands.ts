// The commands that try a team, or a part of it, without running it.
import type { Command } from 'commander';
import { doctor } from '../doctor';
import { type WithEngine, withApi } from '../host';
import { commandOnTeam } from '../options';
import { listSkills, trySkill } from './skills';
import { validate } from './validate';

export function addTeamCommands(program: Command, withEngine: WithEngine): void {
  commandOnTeam(program, 'validate', 'check a team file, and whether its models and skills are there')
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

  commandOnTeam(program, 'skills', 'list the skills that a team can use, and those that fail to load')
    .option('--json', 'print one JSON object')
    .action(withApi(withEngine, listSkills));

  commandOnTeam(program, 'try', 'run one skill alone, without asking for approval')
    .argument('<skill>', 'the skill’s name')
    .argument('[arguments]', 'a JSON object', '{}')
    .option('--agent <agent>', 'use this agent’s settings and model')
    .action(withApi(withEngine, trySkill));
}

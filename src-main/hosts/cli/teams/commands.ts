// The commands that try a team, or a part of it, without running it.
import type { Command } from 'commander';
import { doctor } from '../doctor';
import { type WithEngine, withApi } from '../host';
import { TEAM } from '../options';
import { listSkills, trySkill } from './skills';
import { validate } from './validate';

export function addTeamCommands(program: Command, withEngine: WithEngine): void {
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
    .action(withApi(withEngine, listSkills));

  program
    .command('try')
    .description('run one skill alone, without asking for approval')
    .argument('<team>', TEAM)
    .argument('<skill>', 'the skill’s name')
    .argument('[arguments]', 'a JSON object', '{}')
    .option('--agent <agent>', 'use this agent’s settings and model')
    .action(withApi(withEngine, trySkill));
}

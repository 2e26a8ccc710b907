import { resolve } from 'node:path';
import type { Command } from 'commander';
import { nameKey } from '../../../domain/names';
import { fail } from '../../../domain/problem';
import { nameOf } from '../../../domain/team/agents';
import { applyChange, differences } from '../../../domain/team/change';
import { withInstalled } from '../../../domain/team/coding-agents';
import { teamFromSketch } from '../../../domain/team/sketch';
import { TEMPLATES } from '../../../domain/team/templates';
import type { Api } from '../../../protocol/api';
import type { Team } from '../../../protocol/team/team';
import { writeTeamFile } from '../../../team-files/file';
import { formatTeam } from '../../../team-files/save/format';
import type { WithEngine } from '../host';
import { print, printTable, tell } from '../output';

interface DescribeOptions {
  team?: string;
  write?: boolean;
  out?: string;
  model?: string;
}

async function fromTemplate(api: Api, wanted: string, out: string | undefined): Promise<void> {
  const template =
    TEMPLATES.find(({ id }) => nameKey(id) === nameKey(wanted)) ??
    fail(
      'bad_input',
      `There is no template "${wanted}". Choose from: ${TEMPLATES.map(({ id }) => id).join(', ')}.`,
    );
  const team = withInstalled(template.team, await api.call('coding_agent.installed', {}));
  if (out === undefined) print((await api.call('team.create', { name: team.name, team })).path);
  else {
    await writeTeamFile(out, team, null);
    print(out);
  }
  tell(`A request to try: ${team.sample}`);
}

function preview(before: Team | undefined, after: Team): string {
  return differences(before ?? { lead: '', agents: [], edges: [] }, after)
    .map(({ sign, agent, text }) => `${sign} ${agent ? `${nameOf(agent)}: ` : ''}${text}`)
    .join('\n');
}

async function describeTeam(
  api: Api,
  sentence: string,
  { out, model, write }: DescribeOptions,
): Promise<void> {
  if (write) fail('bad_input', '--write saves a change to --team. To save a new team, use --out.');
  const { value, model: used } = await api.call('describe.team', { sentence, model });
  const team = teamFromSketch(value);
  tell(`${used} made "${team.name}":\n${preview(undefined, team)}\n`);
  if (out === undefined) return print(formatTeam(team, 'yaml').trimEnd());
  await writeTeamFile(out, team, null);
  tell(`Wrote ${out}`);
}

async function changeTeam(api: Api, sentence: string, file: string, options: DescribeOptions): Promise<void> {
  const { path, team, revision } = await api.call('team.open', { path: resolve(file), trust: true });
  const { value } = await api.call('describe.change', { team_path: path, sentence, model: options.model });
  const next = applyChange(team, value);
  print(preview(team, next));
  if (!options.write) return tell('Nothing was saved. Add --write to save the change.');
  await api.call('team.save', { path, team: next, revision });
  tell(`Wrote ${file}`);
}

export function addNewTeamCommands(program: Command, withEngine: WithEngine): void {
  program
    .command('new')
    .description('make a team from a template, and print its path; without one, list the templates')
    .argument('[template]', TEMPLATES.map(({ id }) => id).join(', '))
    .option('--out <path>', 'write to this new file in place of the data folder')
    .action((template: string | undefined, { out }: { out?: string }) =>
      template === undefined
        ? printTable(TEMPLATES.map(({ id, summary }) => [id, summary]))
        : withEngine((api) => fromTemplate(api, template, out)),
    );

  program
    .command('describe')
    .description('have a model turn a sentence into a team, or into a change to one')
    .argument('<sentence...>', 'what the team should do, or what should change')
    .option('--out <path>', 'write the new team to this new file in place of stdout')
    .option('--team <team>', 'show the change to this team file')
    .option('--write', 'save the change to --team')
    .option('--model <name>', 'ask this model in place of the default')
    .action((words: string[], options: DescribeOptions) => {
      const [sentence, { team, out }] = [words.join(' '), options];
      if (team !== undefined && out !== undefined)
        fail('bad_input', '--out is for a new team. With --team, use --write.');
      return withEngine((api) =>
        team === undefined ? describeTeam(api, sentence, options) : changeTeam(api, sentence, team, options),
      );
    });
}

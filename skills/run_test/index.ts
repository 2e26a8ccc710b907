import { type LocalContext, defineSkill } from 'muster/skill';
import { COMMAND_SETTINGS, previewCommand, runCommand } from '../shared/commands';
import { chooseCommand } from './choose';

interface Parameters {
  path?: string;
  command?: string;
}

async function commandFor({ path, command }: Parameters, { workspace }: LocalContext): Promise<string> {
  return command?.trim() || chooseCommand(workspace, path || '.');
}

export default defineSkill<Parameters>({
  name: 'run_test',
  description: 'Run the tests in the workspace. Finds the test runner by itself.',
  parameters: {
    type: 'object',
    properties: {
      path: { type: 'string', description: 'Only this test file or folder' },
      command: { type: 'string', description: 'Only if the wrong runner is found' },
    },
  },
  effect: 'write',
  settings: COMMAND_SETTINGS,
  preview: async (parameters, context) =>
    previewCommand('Run the tests', await commandFor(parameters, context), context),
  async execute(parameters, context) {
    const command = await commandFor(parameters, context);
    const outcome = await runCommand(command, context);
    return { passed: outcome.exit_code === 0, command, ...outcome };
  },
});

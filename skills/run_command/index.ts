import { defineSkill } from 'muster/skill';
import { COMMAND_SETTINGS, previewCommand, runCommand } from '../shared/commands';

export default defineSkill<{ command: string }>({
  name: 'run_command',
  description: 'Run a shell command in the workspace.',
  parameters: {
    type: 'object',
    properties: { command: { type: 'string', minLength: 1 } },
    required: ['command'],
  },
  effect: 'write',
  settings: COMMAND_SETTINGS,
  preview: ({ command }, context) => previewCommand('Run a command', command, context),
  execute: ({ command }, context) => runCommand(command, context),
});

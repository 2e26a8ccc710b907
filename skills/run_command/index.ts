import { defineSkill } from 'muster/skill';
import { COMMAND_SETTINGS, previewCommand, runCommand, startCommand } from '../shared/commands';

export default defineSkill<{ command: string; background?: boolean }>({
  name: 'run_command',
  description: 'Run a shell command in the workspace.',
  parameters: {
    type: 'object',
    properties: {
      command: { type: 'string', minLength: 1 },
      background: { type: 'boolean', description: 'Keep it running, as for a server' },
    },
    required: ['command'],
  },
  effect: 'write',
  settings: COMMAND_SETTINGS,
  preview: ({ command, background }, context) =>
    previewCommand(background ? 'Run a command in the background' : 'Run a command', command, context),
  execute: ({ command, background }, context) => (background ? startCommand : runCommand)(command, context),
});

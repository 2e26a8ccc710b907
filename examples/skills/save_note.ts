import { appendFile } from 'node:fs/promises';
import { defineSkill } from 'muster/skill';

export default defineSkill<{ text: string }>({
  name: 'save_note',
  description: 'Adds a line to the notes file.',
  parameters: { type: 'object', properties: { text: { type: 'string' } }, required: ['text'] },
  effect: 'write',
  settings: { file: { type: 'string', default: 'notes.md', description: 'Where notes are kept.' } },
  preview: ({ text }, { settings }) => ({
    title: `Add a note to ${settings.file}`,
    format: 'diff',
    body: `+- ${text}`,
    scope: `any note in ${settings.file}`,
  }),
  async execute({ text }, { settings, workspace }) {
    const path = await workspace.resolve(String(settings.file), 'write');
    await appendFile(path, `- ${text}\n`);
    return workspace.file(path);
  },
});

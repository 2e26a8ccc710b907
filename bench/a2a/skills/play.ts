// Does what the kit's scenario for a message says. The scenario is named by the message's id, which run.mjs adds
// to its text.
import { writeFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { defineSkill } from 'muster/skill';

export default defineSkill<{ task: string }>({
  name: 'play',
  description: 'Plays a scenario.',
  parameters: { type: 'object', properties: { task: { type: 'string' } }, required: ['task'] },
  effect: 'read',
  async execute({ task }, context) {
    let said = task;
    while (said.includes('tck-input-required')) said = await context.askUser('Go on.');
    if (said.includes('test-resubscribe')) await sleep(4000);
    if (said.includes('artifact-data')) return { key: 'value', count: 42 };
    if (said.includes('artifact-file-url'))
      return { url: 'https://example.com/output.txt', media_type: 'text/plain', name: 'output.txt' };
    if (said.includes('artifact-file')) {
      await writeFile(await context.workspace.resolve('output.txt', 'write'), 'Output');
      return context.workspace.file('output.txt');
    }
    return said.includes('tck-artifact-text') ? 'Generated text content' : 'Hello from TCK';
  },
});

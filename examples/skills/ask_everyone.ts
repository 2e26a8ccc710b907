import { defineSkill } from 'muster/skill';

export default defineSkill<{ task: string }>({
  name: 'ask_everyone',
  description: 'Gives a task to the three teammates who suit it best, and merges their answers.',
  parameters: { type: 'object', properties: { task: { type: 'string' } }, required: ['task'] },
  effect: 'read',
  async execute({ task }, context) {
    const found = await context.discover(task, { limit: 3 });
    if (found.length === 0) throw new Error('No teammate suits this task.');
    const answers = await Promise.all(found.map(({ agent_id }) => context.agent(agent_id).run(task)));
    return context.model(`Merge these answers into one:\n${JSON.stringify(answers)}`);
  },
});

import { type AgentHandle, type Context, defineSkill } from 'muster/skill';
import { type Found, MAX_QUESTION_CHARS } from '../find_passages';
import type { Quotation } from '../quote_passage';
import { writeAnswer } from './write';

async function teammateWith(skill: string, context: Context): Promise<AgentHandle> {
  const able = (await context.discover(skill)).find(({ capabilities }) =>
    capabilities.some(({ name }) => name === skill),
  );
  if (!able) throw new Error(`No teammate has the skill ${skill}. Add a delegate edge to an agent that has.`);
  return context.agent(able.agent_id);
}

export default defineSkill<{ question: string }>({
  name: 'answer_from_folder',
  description:
    'Answer a question with cited passages, and no model. It asks teammates who have find_passages and quote_passage.',
  parameters: { type: 'object', properties: { question: { type: 'string' } }, required: ['question'] },
  effect: 'read',
  settings: { passages: { type: 'number', default: 3, description: 'The most passages in one answer.' } },
  async execute({ question }, context) {
    if (question.length > MAX_QUESTION_CHARS)
      throw new Error(
        `A question may have at most ${MAX_QUESTION_CHARS} characters. Ask with its key words.`,
      );
    const finder = await teammateWith('find_passages', context);
    const quoter = await teammateWith('quote_passage', context);
    const limit = context.settings.passages;
    const found = (await finder.runSkill('find_passages', { question, limit })) as Found;
    const quotations: Quotation[] = [];
    // One at a time: calls at once would each start a skill host, which takes longer than quoting does.
    for (const { path, lines } of found.places)
      quotations.push((await quoter.runSkill('quote_passage', { path, lines })) as Quotation);
    return writeAnswer(found, quotations);
  },
});

// The smallest graph for the job: a node for each agent, with a checkpoint in a SQLite file after each.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { END, MessagesAnnotation, START, StateGraph } from '@langchain/langgraph';
import { SqliteSaver } from '@langchain/langgraph-checkpoint-sqlite';
import { ChatOpenAI } from '@langchain/openai';
import { z } from 'zod';
import { LEAD, PROMPT, WORKER, baseURL, compete, folder } from './contender.mjs';

const model = new ChatOpenAI({ model: 'instant', apiKey: 'none', configuration: { baseURL } });
const leadModel = model.bindTools([
  { name: 'worker', description: 'Works on one part.', schema: z.object({ task: z.string() }) },
]);

const graph = new StateGraph(MessagesAnnotation)
  .addNode('lead', async ({ messages }) => ({
    messages: [await leadModel.invoke([['system', LEAD], ...messages])],
  }))
  .addNode('worker', async ({ messages }) => {
    const [{ id, args }] = messages.at(-1).tool_calls;
    const { content } = await model.invoke([
      ['system', WORKER],
      ['user', args.task],
    ]);
    return { messages: [{ role: 'tool', tool_call_id: id, content }] };
  })
  .addEdge(START, 'lead')
  .addConditionalEdges('lead', ({ messages }) => (messages.at(-1).tool_calls?.length ? 'worker' : END))
  .addEdge('worker', 'lead')
  .compile({ checkpointer: SqliteSaver.fromConnString(join(folder, 'checkpoints.db')) });

compete(async () => {
  const { messages } = await graph.invoke(
    { messages: [['user', PROMPT]] },
    { configurable: { thread_id: randomUUID() } },
  );
  return messages.at(-1).content;
});

// A proxy in front of Ollama that records the model calls of a framework whose trace cannot be read.
import { request as forward } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { z } from 'zod';
import type { Attempt } from '../item';
import { type Listening, listen } from '../services/server';
import { textOf } from '../trace';

type Counts = Pick<Attempt, 'modelCalls' | 'inputTokens' | 'outputTokens' | 'transcript'>;

/** A line of Ollama's own reply, or the reply of its OpenAI endpoint. */
const Chunk = z.object({
  message: z.unknown().optional(),
  prompt_eval_count: z.number().optional(),
  eval_count: z.number().optional(),
  choices: z.array(z.object({ message: z.unknown() })).optional(),
  usage: z.object({ prompt_tokens: z.number(), completion_tokens: z.number() }).optional(),
});

export async function meter(ollama: string): Promise<Listening & { counts: Counts }> {
  const counts: Counts = { modelCalls: 0, inputTokens: 0, outputTokens: 0, transcript: '' };
  const record = (sent: Buffer, answer: Buffer): void => {
    const { messages } = JSON.parse(sent.toString()) as { messages: unknown };
    counts.modelCalls += 1;
    counts.transcript += `\n## Prompt\n${textOf(messages)}\n\n## Reply\n`;
    for (const line of answer.toString().split('\n').filter(Boolean)) {
      const chunk = Chunk.parse(JSON.parse(line));
      counts.inputTokens += chunk.usage?.prompt_tokens ?? chunk.prompt_eval_count ?? 0;
      counts.outputTokens += chunk.usage?.completion_tokens ?? chunk.eval_count ?? 0;
      counts.transcript += `${textOf(chunk.choices?.[0]?.message ?? chunk.message)}\n`;
    }
  };
  const server = await listen(async (request, response) => {
    const sent = await buffer(request);
    await new Promise<void>((resolve, reject) => {
      const options = { method: request.method, headers: { 'content-type': 'application/json' } };
      const upstream = forward(`${ollama}${request.url}`, options, (reply) => {
        buffer(reply)
          .then((answer) => {
            if (reply.statusCode === 200 && request.url?.includes('/chat')) record(sent, answer);
            response.writeHead(reply.statusCode ?? 502, { 'content-type': 'application/json' }).end(answer);
          })
          .then(resolve, reject);
      });
      upstream.on('error', reject).end(sent);
      response.on('close', () => upstream.destroy());
    });
  });
  return { ...server, counts };
}

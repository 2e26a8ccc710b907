// The two forms of a chat completion: one object, or a stream of chunks.
import type { Response } from 'express';
import type { ResultDetails } from '../../protocol/views/result';
import type { ChatRequest } from './chat-request';

/**
 * Proxies close a stream that is silent, and some clients count only chunks, so an empty one is sent this often. Until
 * the first, a failure still gets its own status.
 */
const KEEP_ALIVE_MS = 5000;

export class CompletionReply {
  /** The text that has been streamed. */
  sent = '';
  private readonly head: object;

  constructor(
    private readonly response: Response,
    private readonly request: ChatRequest,
    private readonly runId: string,
  ) {
    this.head = { id: `chatcmpl-${runId}`, created: Math.floor(Date.now() / 1000), model: request.model };
    response.set('X-Request-Id', runId);
    if (!request.stream) return;
    const timer = setInterval(() => this.write(this.chunk({ content: '' })), KEEP_ALIVE_MS).unref();
    response.once('close', () => clearInterval(timer));
  }

  /** Streams what `text` has beyond that which was sent. */
  streamUpTo(text: string): void {
    if (text.length <= this.sent.length || !text.startsWith(this.sent)) return;
    this.write(this.chunk({ content: text.slice(this.sent.length) }));
    this.sent = text;
  }

  finish(content: string, { usage: used, warnings, output }: ResultDetails): void {
    const finish_reason = warnings.some(({ code }) => code === 'reply_cut') ? 'length' : 'stop';
    const usage = {
      prompt_tokens: used.input_tokens,
      completion_tokens: used.output_tokens,
      total_tokens: used.input_tokens + used.output_tokens,
    };
    const muster = { run_id: this.runId, warnings, output, cost: used.cost };
    if (!this.request.stream) {
      const message = { role: 'assistant', content, refusal: null };
      const choices = [{ index: 0, message, logprobs: null, finish_reason }];
      return void this.response.json({ ...this.head, object: 'chat.completion', choices, usage, muster });
    }
    this.streamUpTo(content);
    this.write(this.chunk({}, finish_reason, { muster }));
    if (this.request.stream_options?.include_usage) this.write(this.event({ choices: [], usage }));
    this.response.end('data: [DONE]\n\n');
  }

  private chunk(delta: object, finish_reason: string | null = null, more = {}): string {
    const usage = this.request.stream_options?.include_usage && { usage: null };
    return this.event({ choices: [{ index: 0, delta, logprobs: null, finish_reason }], ...usage, ...more });
  }

  private event(fields: object): string {
    return `data: ${JSON.stringify({ ...this.head, object: 'chat.completion.chunk', ...fields })}\n\n`;
  }

  private write(text: string): void {
    const { response } = this;
    if (response.writableEnded) return;
    if (!response.headersSent) {
      response.set({
        'Content-Type': 'text/event-stream',
        'Cache-Control': 'no-cache',
        'X-Accel-Buffering': 'no',
      });
      response.write(this.chunk({ role: 'assistant', content: '' }));
    }
    response.write(text);
  }
}

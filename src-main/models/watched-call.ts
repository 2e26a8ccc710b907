import { ProblemError, fail, problem } from '../domain/problem';
import { DEFAULT_SILENT_SECONDS } from '../protocol/limits';
import type { ModelReply, ResolvedModel } from '../protocol/team/model';
import type { ChatRequest, Provider } from './provider';
import { RepetitionWatch } from './repetition';
import { ThinkingFilter, withThinkingApart } from './thinking';

const LOOPING = new ProblemError(
  problem('model_looping', 'The model kept writing the same passage.', {
    retryable: true,
    hint: 'Try another model.',
  }),
);

/**
 * One chat call, with its thinking parted from its text. It is given up once its model has long written nothing, or a
 * small one the same again, since others wait for its slot.
 */
export async function watchedCall(
  provider: Provider,
  { max_silent_seconds: seconds = DEFAULT_SILENT_SECONDS }: ResolvedModel,
  request: ChatRequest,
): Promise<ModelReply> {
  request.signal.throwIfAborted();
  const call = new AbortController();
  const passOn = (): void => call.abort(request.signal.reason);
  request.signal.addEventListener('abort', passOn);
  const timer = setTimeout(() => call.abort(), seconds * 1000);
  const onProgress = (): void => void timer.refresh();
  const watch = request.capabilities.small && !request.mayRepeat ? new RepetitionWatch() : undefined;
  const passText: ChatRequest['onText'] = (channel, text) => {
    onProgress();
    request.onText(channel, text);
    if (watch?.add(text)) call.abort(LOOPING);
  };
  const filter = new ThinkingFilter(passText);
  try {
    const reply = await provider.chat({
      ...request,
      signal: call.signal,
      onProgress,
      onText: (channel, text) => (channel === 'text' ? filter.add(text) : passText(channel, text)),
    });
    filter.end();
    return withThinkingApart(reply);
  } catch (error) {
    if (!call.signal.aborted || request.signal.aborted) throw error;
    if (call.signal.reason === LOOPING) throw LOOPING;
    return fail(
      'model_silent',
      `The model "${request.capabilities.name}" wrote nothing for ${seconds} seconds.`,
      {
        hint: "Its server may hang: restart it. If it is only slow, raise max_silent_seconds in the model's settings.",
      },
    );
  } finally {
    clearTimeout(timer);
    request.signal.removeEventListener('abort', passOn);
  }
}

// Follows a run for its caller.
import type { Part, StreamResponse } from '@a2a-js/sdk';
import { isOver } from '../../domain/addresses';
import { NoticeWait } from '../../domain/notice-wait';
import type { Api, Notice } from '../../protocol/api';
import type { Standing } from '../../protocol/frames/outside';
import { textPart } from '../wire';
import { type View, answerWith } from './view';

export const needsCaller = (standing: Standing): boolean => standing.state !== 'working';

/** Yields at once, and after each change, with the view caught up. It ends when the caller disconnects. */
export async function* changesOf(api: Api, view: View, signal: AbortSignal): AsyncGenerator<Standing> {
  const concerns = (notice: Notice): boolean =>
    notice.type === 'deltas'
      ? notice.deltas.some(({ run_id }) => run_id === view.id)
      : notice.type === 'payments' || (notice.type === 'run' && notice.run.run_id === view.id);
  const wait = new NoticeWait(api, concerns, signal);
  try {
    while (!signal.aborted) {
      await view.catchUp();
      yield view.standing();
      await wait.changed();
    }
  } finally {
    wait.close();
  }
}

/**
 * What follows the task in a stream. The answer comes in chunks as it is written. Where a model's text turns out not
 * to be the answer, the next chunk replaces it.
 */
export async function* updatesOf(
  view: View,
  changes: AsyncIterable<Standing>,
  endsAt: (standing: Standing) => boolean,
): AsyncGenerator<StreamResponse> {
  const ids = { taskId: view.id, contextId: view.contextId, metadata: undefined };
  const keyOf = ({ state, mark }: Standing): string => `${state} ${mark}`;
  let told = keyOf(view.standing());
  let sent = '';

  function chunk(whole: Part, lastChunk: boolean): StreamResponse {
    const text = whole.content?.$case === 'text' ? whole.content.value : undefined;
    const append = sent !== '' && text !== undefined && text.startsWith(sent);
    const artifact = answerWith([append ? textPart(text.slice(sent.length)) : whole]);
    sent = text ?? '';
    return { payload: { $case: 'artifactUpdate', value: { ...ids, artifact, append, lastChunk } } };
  }

  for await (const standing of changes) {
    const answer = await view.answer();
    const draft = isOver(standing) ? undefined : await view.draft();
    if (answer) yield chunk(answer, true);
    else if (draft && draft !== sent) yield chunk(textPart(draft), false);
    if (keyOf(standing) !== told || endsAt(standing))
      yield { payload: { $case: 'statusUpdate', value: { ...ids, status: view.status() } } };
    told = keyOf(standing);
    if (endsAt(standing)) return;
  }
}

// A transcript as the messages of a prompt. They only grow while they fit, so that the server's cache holds.
import { message } from '../../domain/parts';
import { isRecord } from '../../domain/record';
import { clipped } from '../../domain/words/figures';
import type { ChatMessage, Picture, ToolCall } from '../../protocol/team/model';
import { ASK } from '../tools/names';
import { type LongText, messageTokens } from './budget';
import type { Entry, Transcript } from './transcript';

/** `plain` shows results without their calls: a small model that sees calls goes on writing them. */
export type PromptView = 'native' | 'plain';

const LABEL_CHARS = 200;

function labelOf({ name, arguments: given }: ToolCall): string {
  const { target_agent_id, ...rest } = isRecord(given) ? given : {};
  const values = Object.values(rest).filter((value) => typeof value !== 'string' || !value.includes('\n'));
  const who = typeof target_agent_id === 'string' && name === ASK ? target_agent_id : name;
  return values.length > 0 ? `${who} (${clipped(JSON.stringify(values).slice(1, -1), LABEL_CHARS)})` : who;
}

/** Stands above a result in the plain view. */
export const resultHeading = (call: ToolCall): string => `Result of ${labelOf(call)}:`;

/** Models differ, from some 250 to 1,600. */
export const PICTURE_TOKENS = 1000;

const withPictures = ({ role, parts }: ChatMessage, pictures: Picture[] = []): ChatMessage => ({
  role,
  parts: [...parts, ...pictures.map((picture) => ({ type: 'image' as const, ...picture }))],
});

function render(entry: Entry, view: PromptView, shown: (text: LongText) => string): ChatMessage[] {
  if (entry.kind !== 'round') return [message(entry.kind === 'said' ? 'assistant' : 'user', entry.text)];
  const { said, calls } = entry;
  if (view === 'plain')
    return calls.map((call) =>
      withPictures(message('user', `${resultHeading(call)}\n${shown(call.result)}`), call.pictures),
    );
  const results = calls.map(({ id, name, result, pictures }) =>
    withPictures(
      { role: 'tool', parts: [{ type: 'result', call_id: id, name, text: shown(result) }] },
      pictures,
    ),
  );
  return [{ role: 'assistant', parts: said }, ...results];
}

export function resultsOf(entry: Entry): LongText[] {
  return entry.kind === 'round' ? entry.calls.map(({ result }) => result) : [];
}

/** The tokens of an entry that cannot be shortened: all but its results. */
export function fixedTokens(entry: Entry, view: PromptView): number {
  if (entry.kind !== 'round') return messageTokens(entry.text);
  const pictures = entry.calls.flatMap((call) => call.pictures ?? []).length * PICTURE_TOKENS;
  if (view === 'plain') return pictures + messageTokens(entry.calls.map(resultHeading).join('\n'));
  // A signature takes no room in the context.
  return (
    pictures +
    messageTokens(JSON.stringify(entry.said.map((part) => ({ ...part, provider_data: undefined }))))
  );
}

/** The texts that may be shortened, in the order in which `messagesOf` takes them. */
export function longTextsOf({ texts: [material = ''], recent }: Transcript): LongText[] {
  return [{ number: 0, text: material }, ...recent.flatMap(resultsOf)];
}

/** From the task on. `fitted` are the long texts as they are to be shown. */
export function messagesOf(
  task: string,
  transcript: Transcript,
  view: PromptView,
  fitted: string[],
): ChatMessage[] {
  const [material, ...results] = fitted;
  const { digest, recent } = transcript;
  return [
    withPictures(message('user', material ? `${material}\n\nYour task: ${task}` : task), transcript.pictures),
    ...(digest ? [message('user', digest.text)] : []),
    ...recent.flatMap((entry) => render(entry, view, () => results.shift() ?? '')),
  ];
}

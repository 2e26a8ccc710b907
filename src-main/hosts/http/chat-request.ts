// A request to /v1/chat/completions, as the message and the earlier turns of a run.
import mime from 'mime';
import { z } from 'zod';
import { type Attached, joinMessage } from '../../domain/files/attached';
import { HTTP_MAX } from '../../protocol/commands/unattended/http-api';
import type { ClientChat } from '../../protocol/events/started-by';
import { MAX } from '../../protocol/limits';
import { ApiError } from './errors';

const Part = z.looseObject({
  type: z.string(),
  text: z.string().optional(),
  refusal: z.string().optional(),
  image_url: z.union([z.string(), z.looseObject({ url: z.string() })]).optional(),
  file: z.looseObject({ filename: z.string().optional(), file_data: z.string().optional() }).optional(),
});
type Part = z.infer<typeof Part>;

/** Settings of sampling are the team's, and are passed over here. */
const ChatRequest = z.looseObject({
  model: z.string(),
  messages: z
    .array(
      z.looseObject({
        role: z.enum(['system', 'developer', 'user', 'assistant', 'tool', 'function']),
        content: z.union([z.string(), z.array(Part)]).nullish(),
      }),
    )
    .min(1),
  stream: z.boolean().nullish(),
  stream_options: z.looseObject({ include_usage: z.boolean().nullish() }).nullish(),
  n: z.literal(1, 'a team gives one answer').nullish(),
  tool_choice: z
    .enum(['auto', 'none'], 'a team uses its own skills, and calls no tool of the client')
    .nullish(),
  response_format: z
    .discriminatedUnion('type', [
      z.looseObject({ type: z.enum(['text', 'json_object']) }),
      z.looseObject({
        type: z.literal('json_schema'),
        json_schema: z.looseObject({ schema: z.record(z.string(), z.unknown()).optional() }),
      }),
    ])
    .nullish(),
  /** Holds the values of the team's inputs. */
  metadata: z.record(z.string(), z.unknown()).nullish(),
});
export type ChatRequest = z.infer<typeof ChatRequest>;

export function parseChatRequest(body: unknown): ChatRequest {
  const { data, error } = ChatRequest.safeParse(body, { reportInput: true });
  if (data) return data;
  const { path, message, input } = error!.issues[0]!;
  const param = z.core.toDotPath(path);
  if (!param) throw new ApiError(400, 'bad_input', 'The body must be a JSON object.');
  if (input === undefined)
    throw new ApiError(400, 'missing_required_parameter', `"${param}" is missing.`, param);
  throw new ApiError(400, 'invalid_value', `"${param}" is not valid: ${message}.`, param);
}

/** Model services refuse an empty message, as would stand before an assistant's greeting. */
const NOTHING_SAID = '[No message.]';

export interface SentFile {
  name: string;
  base64: string;
}

interface Said {
  role: 'user' | 'assistant';
  texts: string[];
  files: SentFile[];
}

const invalid = (message: string, code = 'invalid_value'): ApiError =>
  new ApiError(400, code, message, 'messages');

function fileOf({ type, image_url, file }: Part): SentFile {
  if (type !== 'image_url' && type !== 'file')
    throw invalid(`A part of the type "${type.slice(0, 50)}" cannot be read. Send text, image_url or file.`);
  const given = (typeof image_url === 'object' ? image_url.url : image_url) ?? file?.file_data ?? '';
  const [head, mediaType = ''] = /^data:([^;,]{0,200})[^,]{0,200};base64,/.exec(given) ?? [];
  if (!head && (type === 'image_url' || !given))
    throw invalid('Send a picture or a file itself, as a data: URL in base64. Muster fetches none.');
  const name =
    file?.filename?.slice(-200) || `${file ? 'file' : 'picture'}.${mime.getExtension(mediaType) ?? 'bin'}`;
  return { name, base64: given.slice(head?.length) };
}

/** Messages of one role that follow each other count as one. */
function conversationOf({ messages }: ChatRequest): { system: string; said: Said[] } {
  const [system, said]: [string[], Said[]] = [[], []];
  for (const { role: given, content } of messages) {
    const parts: Part[] = typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);
    const isText = ({ type }: Part): boolean => type === 'text' || type === 'refusal';
    const text = parts.flatMap((part) => (isText(part) && (part.text ?? part.refusal)) || []).join('\n');
    const files = parts.filter((part) => !isText(part)).map(fileOf);
    const texts = text.trim() ? [text] : [];
    if (given === 'system' || given === 'developer') {
      system.push(...texts);
      continue;
    }
    // What the client's own tools gave in an earlier turn is a part of that turn's answer.
    const role = given === 'user' ? 'user' : 'assistant';
    if (said.at(-1)?.role !== role) said.push({ role, texts: [], files: [] });
    said.at(-1)!.texts.push(...texts);
    if (role === 'user') said.at(-1)!.files.push(...files);
  }
  return { system: system.join('\n\n'), said };
}

/** `attach` stores a file. Of earlier turns, only the latest files are kept. */
export async function chatOf(
  request: ChatRequest,
  attach: (file: SentFile) => Promise<Attached>,
): Promise<{ prompt: string; client_chat: ClientChat }> {
  const { system, said } = conversationOf(request);
  const last = said.at(-1);
  if (last?.role !== 'user' || last.texts.length + last.files.length === 0)
    throw invalid('The last message must be the user’s, and not empty.');
  const tooLong = (what: string, most: number): ApiError =>
    invalid(`${what} may have at most ${most} characters.`, 'context_length_exceeded');
  const chars = said.flatMap(({ texts }) => texts).reduce((sum, text) => sum + text.length, system.length);
  if (chars > HTTP_MAX.chatChars) throw tooLong('The messages together', HTTP_MAX.chatChars);
  if (last.files.length > MAX.uploads) throw invalid(`A message may have at most ${MAX.uploads} files.`);

  const recent = said.slice(-2 * MAX.historyTurns - 1);
  const kept = recent.flatMap(({ files }) => files).slice(-MAX.uploads);
  const turns: ClientChat['turns'] = [];
  for (const { role, texts, files } of recent) {
    const attached: Attached[] = [];
    for (const file of files) if (kept.includes(file)) attached.push(await attach(file));
    const text = joinMessage(texts.join('\n\n'), attached);
    if (role === 'user') turns.push({ prompt: text, answer: null });
    else turns.push({ prompt: turns.pop()?.prompt || NOTHING_SAID, answer: text || null });
  }
  const { prompt } = turns.pop()!;
  if (prompt.length > MAX.promptChars) throw tooLong('A message', MAX.promptChars);
  const format = request.response_format;
  const schema = format?.type === 'json_schema' ? format.json_schema.schema : undefined;
  const output = schema ?? (format && format.type !== 'text' ? { type: 'object' } : undefined);
  return { prompt, client_chat: { system, turns, output, streams: request.stream || undefined } };
}

// What a model is given of an MCP tool's result.
import { isDeepStrictEqual } from 'node:util';
import type { CallToolResult } from '@modelcontextprotocol/client';
import { parseJson } from '../../domain/attempt';

/** Media other than pictures are named and left out. */
function textOf(part: CallToolResult['content'][number]): string {
  if (part.type === 'text') return part.text;
  if (part.type === 'resource_link') return `${part.name}: ${part.uri}`;
  if (part.type !== 'resource') return `[${part.mimeType} ${part.type}, not shown]`;
  return 'text' in part.resource ? part.resource.text : `[${part.resource.uri}, not shown]`;
}

/** Most servers send their data twice: as text, and as it is or in an object of one field. */
function isRepeated({ content, structuredContent: data }: CallToolResult, texts: string[]): boolean {
  const fields = typeof data === 'object' && data !== null ? Object.values(data) : [];
  const values = texts.map((text) => parseJson(text, text));
  return [data, ...(fields.length === 1 ? fields : [])].some((form) =>
    [content, texts, values, ...texts, ...values].some((shown) => isDeepStrictEqual(form, shown)),
  );
}

/** The text, with the structured data after it if that says more. Data with no text stays data. */
export function resultOf(reply: CallToolResult, pictureTexts: Map<unknown, string>): unknown {
  const texts = reply.content.map((part) => pictureTexts.get(part) ?? textOf(part));
  const [text, data] = [texts.join('\n'), reply.structuredContent];
  if (data === undefined || (text && isRepeated(reply, texts))) return text;
  return text ? `${text}\n${JSON.stringify(data)}` : data;
}

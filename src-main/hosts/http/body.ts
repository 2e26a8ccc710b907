import { isTooDeep } from '../../domain/nesting';
import { MAX } from '../../protocol/limits';
import { Refusal } from '../../rpc/http-listener';

export function parseJson(text: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw new Refusal(400, 'The body is not JSON.');
  }
  if (isTooDeep(value)) throw new Refusal(400, `A request may nest at most ${MAX.jsonDepth} levels deep.`);
  return value;
}

/** JSON, a form's fields, or else text. `curl -d` calls its JSON a form, and `fetch` calls it text. */
export function parseHookBody(bytes: Buffer, contentType = ''): unknown {
  const type = contentType.split(';')[0]!.trim().toLowerCase();
  if (type.startsWith('multipart/')) throw new Refusal(415, 'Send JSON, a URL-encoded form or text.');
  const text = new TextDecoder().decode(bytes);
  if (text.trim() === '') return '';
  if (/[/+]json$/.test(type)) return parseJson(text);
  const isForm = type === 'application/x-www-form-urlencoded';
  if (/^\s*[[{]/.test(text)) {
    try {
      return parseJson(text);
    } catch (error) {
      if (isForm) throw error;
    }
  }
  return isForm && /^[^\s=]+=/.test(text) ? Object.fromEntries(new URLSearchParams(text)) : text;
}

import { fail } from '../../domain/problem';

const OLLAMA_PORT = '11434';
const LM_STUDIO_PORT = '1234';
const PUBLIC_NAME = /^([\w-]+\.)+(?!(local|lan|home|internal|localhost)\b)[a-z]+(:443)?(\/|$)/i;

function parseAddress(typed: string, defaultPort: string, hosted = false): URL {
  const text = typed.trim().replace(/^(["'])(.*)\1$/, '$2');
  const hasScheme = text.includes('://');
  const host = /^[\da-f]*:[\da-f]*:[\da-f:]*$/i.test(text)
    ? `[${text}]`
    : text.replace(/^(?=:|$)/, '127.0.0.1');
  // A public name without a port is a hosted service, whose key must not travel in the clear.
  const secure = hosted && PUBLIC_NAME.test(host);
  const address = hasScheme ? text : `${secure ? 'https' : 'http'}://${host}`;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    return fail('bad_input', `"${typed}" is not a model server's address.`, {
      hint: `Write it like http://127.0.0.1:${defaultPort}.`,
    });
  }
  if (!hasScheme && !secure && !/:\d+(\/|$)/.test(host.replace(/^\[.*\]/, ''))) url.port = defaultPort;
  // A server can listen on "every address", but a client cannot connect to that on Windows.
  if (url.hostname === '0.0.0.0') url.hostname = '127.0.0.1';
  if (url.hostname === '[::]') url.hostname = '[::1]';
  return url;
}

/** Reads an address as Ollama reads OLLAMA_HOST. A final `/`, `/v1` or `/api` is dropped. */
export function normalizeAddress(typed: string): string {
  const url = parseAddress(typed, OLLAMA_PORT);
  return url.origin + url.pathname.replace(/(\/(v1|api))?\/*$/i, '');
}

/** The part before `/chat/completions`. `/v1` is added unless the path names a version. */
export function normalizeOpenAiAddress(typed: string): string {
  const url = parseAddress(typed, LM_STUDIO_PORT, true);
  const path = url.pathname.replace(/(\/v1)?(\/chat\/completions|\/models)?\/*$/i, '');
  return url.origin + (/\/v\d/i.test(path) && !/\/v1\/*$/i.test(url.pathname) ? path : `${path}/v1`);
}

/** The service's own address, or a gateway's, to which the API's version is added unless its path names one. */
export function normalizeServiceAddress(own: string, typed: string | undefined): string {
  if (!typed?.trim()) return own;
  const url = parseAddress(typed, '80', true);
  const path = url.pathname.replace(/(\/messages|\/models)?\/*$/i, '');
  return url.origin + (/\/v\d/i.test(path) ? path : path + new URL(own).pathname);
}

/** Whether an address is that of a service on the internet, by its looks. */
export function isPublic(address: string): boolean {
  const { protocol, host } = new URL(address);
  return protocol === 'https:' && PUBLIC_NAME.test(host);
}

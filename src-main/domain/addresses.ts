import { Standing } from '../protocol/frames/outside';
import { fail } from './problem';

/** `ID@TEAM`, or an id alone. */
export function splitAddress(address: string): { id: string; team?: string } {
  const [id = '', ...team] = address.trim().replace(/^@/, '').split('@');
  return { id: id.trim(), team: team.join('@').trim() || undefined };
}

export const isLoopback = (hostname: string): boolean =>
  /^(localhost|127(\.\d{1,3}){3}|\[::1\]|::1)$/i.test(hostname);

/** An address as people type it. Without a scheme, one with a port or on this machine is http, and any other https. */
export function webAddress(typed: string): URL {
  const text = typed.trim();
  const bare = !/^[a-z][a-z\d+.-]*:(?!\d)/i.test(text);
  const nearby = /^[^/]*:\d+(\/|$)/.test(text) || isLoopback(text.split('/')[0] ?? '');
  const whole = bare ? `${nearby ? 'http' : 'https'}://${text}` : text;
  const url = URL.canParse(whole) ? new URL(whole) : undefined;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:')
    fail('bad_input', `"${text.slice(0, 200)}" is not an http or https address.`);
  if (url.username || url.password)
    fail('bad_input', 'An address may not hold a name or password.', { hint: 'Give the key as api_key.' });
  return url;
}

/** The address with `path` added to its own. */
export const below = (base: URL | string, path: string): string =>
  `${new URL(base).origin}${new URL(base).pathname.replace(/\/+$/, '')}${path}`;

export const isOver = ({ state }: Pick<Standing, 'state'>): boolean =>
  ['completed', 'failed', 'rejected', 'canceled'].includes(state);

export const formatAddress = (host: string, port: number): string =>
  `${host.includes(':') ? `[${host}]` : host}:${port}`;

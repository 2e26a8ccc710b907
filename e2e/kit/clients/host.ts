import { CLI } from '../paths';
import type { CliDriver } from '../cli-driver';

export const API_KEY = 'test-key-0123456789';

/** `muster host` on a free port. With an empty key, it makes its own. */
export async function startHost(cli: CliDriver, args: string[], key = API_KEY) {
  const host = cli.launch(process.execPath, [CLI, 'host', ...args, '--port', '0'], { MUSTER_API_KEY: key });
  const url = await host.shows('stdout', /^(http:\S+)\n/);

  async function send(
    path: string,
    body?: unknown,
    headers: Record<string, string> = {},
    signal?: AbortSignal,
  ) {
    const response = await fetch(url + path, {
      headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json', ...headers },
      ...(body !== undefined && {
        method: 'POST',
        body: typeof body === 'string' ? body : JSON.stringify(body),
      }),
      signal,
    });
    return { status: response.status, headers: response.headers, body: (await response.json()) as any };
  }
  return { ...host, url, send };
}

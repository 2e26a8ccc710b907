// Folders, variables and servers that last until the running Vitest test ends.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished, vi } from 'vitest';
import { listen } from './servers/loopback';

export function tempFolder() {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'muster-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

export function setEnv(name: string, value: string) {
  vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

/** Gives the server's base URL. */
export async function serveOnLoopback(handle: RequestListener): Promise<string> {
  const { url, close } = await listen(handle);
  onTestFinished(() => void close());
  return url;
}

export interface Seen {
  request: IncomingMessage;
  body: string;
}

/** A server that keeps what it is sent. */
export async function recordingServer(handle: (seen: Seen, response: ServerResponse) => unknown) {
  const seen: Seen[] = [];
  const url = await serveOnLoopback(async (request, response) => {
    const one = { request, body: await text(request) };
    seen.push(one);
    await handle(one, response);
  });
  return { url, seen };
}

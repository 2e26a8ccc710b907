// Downloads one GGUF file from Hugging Face, or from the mirror that HF_ENDPOINT names.
import { createHash } from 'node:crypto';
import { constants, createReadStream, existsSync } from 'node:fs';
import { mkdir, open, rm, stat, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { EnvHttpProxyAgent, type RequestInit, type Response, fetch } from 'undici';
import { rename } from '../../disk/held-files';
import { ProblemError, fail, toProblem } from '../../domain/problem';
import { downloadSize } from '../../domain/words/downloads';
import type { Progress } from '../../protocol/views/model-setup';
import { CATALOG, catalogEntry, fileOf } from '../catalog';
import { inspectGguf } from './gguf';
import { PARTIAL } from './model-folder';

const SILENCE_MS = 60_000;
/** Attempts in a row that bring no byte. */
const MAX_ATTEMPTS = 4;
const MAX_REDIRECTS = 5;
const KEPT = 'What has arrived is kept, and the download goes on from there.';

interface Source {
  url: string;
  file: string;
}

/** Takes a name from the catalog, `owner/repository/file.gguf`, or the address of a file's page on the hub. */
export function sourceOf(name: string): Source {
  const given = (catalogEntry(name)?.source ?? name.trim())
    .replace(/^(https:\/\/)?(huggingface\.co|hf\.co)\/|^hf:/, '')
    .replace(/\?.*/, '');
  const part = String.raw`\w[\w.+-]*`;
  const pattern = `^(${part}/${part})/(?:(?:blob|resolve)/(${part})/)?((?:${part}/)*${part}\\.gguf)$`;
  const [, repository, revision = 'main', path] = new RegExp(pattern, 'i').exec(given) ?? [];
  if (!path) {
    return fail('bad_input', `"${name}" names no GGUF file on Hugging Face.`, {
      hint: `Write owner/repository/file.gguf, or one of: ${CATALOG.map((entry) => entry.name).join(', ')}.`,
    });
  }
  if (/-\d{5}-of-\d{5}\.gguf$/i.test(path)) {
    fail('bad_input', `${fileOf(path)} is one part of a model in several files.`, {
      hint: 'Download all parts into one folder yourself, and choose the first.',
    });
  }
  const hub = (process.env.HF_ENDPOINT?.trim() || 'https://huggingface.co').replace(/\/+$/, '');
  if (!/^https?:\/\//.test(hub) || !URL.canParse(hub))
    fail('bad_input', `HF_ENDPOINT is "${hub}", which is no http or https address.`);
  return { url: `${hub}/${repository}/resolve/${revision}/${path}`, file: fileOf(path) };
}

const sizeOf = (path: string): Promise<number> =>
  stat(path).then(
    ({ size }) => size,
    () => 0,
  );

class Transfer {
  private readonly dispatcher = new EnvHttpProxyAgent({
    headersTimeout: SILENCE_MS,
    bodyTimeout: SILENCE_MS,
    noProxy: `${process.env.no_proxy ?? process.env.NO_PROXY ?? ''},127.0.0.1,localhost`,
  });

  constructor(
    private readonly source: Source,
    private readonly signal: AbortSignal,
  ) {}

  /** The hub states a file's size and SHA-256 itself, before it redirects to wherever the bytes are. */
  async expected(): Promise<{ size: number; sha256: string }> {
    let url = new URL(this.source.url);
    for (let hops = 0; hops < MAX_REDIRECTS; hops++) {
      const { headers } = await this.request(url.href, { method: 'HEAD', redirect: 'manual' });
      const location = headers.get('location');
      const sha256 = /\b[\da-f]{64}\b/.exec(headers.get('x-linked-etag') ?? headers.get('etag') ?? '')?.[0];
      const size = Number(headers.get('x-linked-size') ?? (location ? 0 : headers.get('content-length')));
      if (sha256 && size > 0) return { size, sha256 };
      if (!location) break;
      url = new URL(location, url);
    }
    return fail('download_failed', `${url.host} states no checksum for ${this.source.file}.`, {
      hint: 'Muster downloads only what it can check. Fetch the file yourself, and choose it.',
    });
  }

  /** Each byte is written at its own place, so two hosts that download one file at once do each other no harm. */
  async append(path: string, from: number, size: number, onBytes: (had: number) => void): Promise<void> {
    const response = await this.request(this.source.url, {}, from > 0 ? { range: `bytes=${from}-` } : {});
    // A server that knows no ranges sends the whole file.
    let at = response.status === 206 ? from : 0;
    const file = await open(path, constants.O_WRONLY | constants.O_CREAT);
    try {
      for await (const bytes of response.body ?? []) {
        const length = Math.min(bytes.length, size - at);
        at += (await file.write(bytes, 0, length, at)).bytesWritten;
        onBytes(at);
        if (at >= size) break;
      }
      await file.sync();
    } finally {
      await file.close();
    }
    if (at < size) throw new Error('the server sent only a part');
  }

  close(): Promise<void> {
    return this.dispatcher.destroy();
  }

  private async request(
    url: string,
    init: RequestInit,
    more: Record<string, string> = {},
  ): Promise<Response> {
    // The token is for the hub alone. `fetch` drops it too, when it follows a redirect to another host.
    const token = new URL(url).origin === new URL(this.source.url).origin && process.env.HF_TOKEN?.trim();
    const headers = {
      'accept-encoding': 'identity',
      ...(token && { authorization: `Bearer ${token}` }),
      ...more,
    };
    const response = await fetch(url, { ...init, headers, signal: this.signal, dispatcher: this.dispatcher });
    const { status } = response;
    if (status < 400) return response;
    await response.body?.cancel();
    if (status >= 500 || status === 429) throw new Error(`HTTP ${status}`);
    return fail('download_failed', `${new URL(url).host} refused ${this.source.file} (HTTP ${status}).`, {
      hint:
        status === 404
          ? 'Check the name of the repository and of the file.'
          : 'Check the name. A private or gated model needs HF_TOKEN.',
    });
  }
}

async function requireSpace(folder: string, bytes: number): Promise<void> {
  const { bavail, bsize } = await statfs(folder);
  if (bavail * bsize >= bytes) return;
  const sizes = `${downloadSize(bytes)} more, and ${folder} has ${downloadSize(bavail * bsize)} free`;
  fail('download_failed', `The model needs ${sizes}.`, { hint: 'Make room, or choose a smaller model.' });
}

async function sha256Of(path: string, signal: AbortSignal): Promise<string> {
  const hash = createHash('sha256');
  for await (const bytes of createReadStream(path, { signal, highWaterMark: 1 << 20 })) hash.update(bytes);
  return hash.digest('hex');
}

/** Gives the file's name in `folder`. It gets that name only once it is whole and checked. */
export async function downloadModel(
  name: string,
  folder: string,
  signal: AbortSignal,
  onProgress: (progress: Progress) => void,
): Promise<string> {
  const source = sourceOf(name);
  const path = join(folder, source.file);
  const partial = path + PARTIAL;
  const transfer = new Transfer(source, signal);
  try {
    const { size: total, sha256 } = await transfer.expected();
    const report = (stage: Progress['stage'], completed: number): void =>
      onProgress({ stage, completed, total });
    if (existsSync(path)) {
      report('checking', total);
      if ((await sha256Of(path, signal)) === sha256) return source.file;
      fail('conflict', `${folder} has another file named ${source.file}.`, {
        hint: 'Remove that one first.',
      });
    }
    await mkdir(folder, { recursive: true });
    if ((await sizeOf(partial)) > total) await rm(partial);
    let had = await sizeOf(partial);
    await requireSpace(folder, total - had);
    for (let attempt = 1; had < total; attempt++) {
      const before = had;
      report('downloading', had);
      try {
        await transfer.append(partial, had, total, (now) => {
          had = Math.max(had, now);
          report('downloading', now);
        });
      } catch (error) {
        if (had > before) attempt = 0;
        if (attempt === MAX_ATTEMPTS || error instanceof ProblemError) throw error;
        await sleep(100 * 3 ** attempt, undefined, { signal });
      }
    }
    report('checking', total);
    if ((await sha256Of(partial, signal)) !== sha256) {
      await rm(partial);
      fail(
        'download_failed',
        `${source.file} arrived damaged: its SHA-256 is not the one that the hub states.`,
        {
          retryable: true,
          hint: 'It was removed. Download it again.',
        },
      );
    }
    await rename(partial, path);
    await inspectGguf(path);
    return source.file;
  } catch (error) {
    if (error instanceof ProblemError) throw error;
    // Another host has finished the same download, and given the file its name.
    if ((error as NodeJS.ErrnoException).code === 'ENOENT' && existsSync(path)) return source.file;
    const why = toProblem((error as Error).cause ?? error).message;
    return fail('download_failed', `The download from ${new URL(source.url).host} failed: ${why}`, {
      retryable: true,
      hint: existsSync(partial) ? KEPT : 'Check the connection. HF_ENDPOINT can name a mirror.',
    });
  } finally {
    await transfer.close();
  }
}

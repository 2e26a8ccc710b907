// GGUF files with a real header and no real weights, and a server on loopback that serves them as Hugging Face does.
import { createHash } from 'node:crypto';
import { listen } from './loopback';

const u32 = (value: number) => Buffer.from(Uint32Array.of(value).buffer);
const u64 = (value: number) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const text = (value: string) => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);

export function ggufEntry(key: string, value: string | number | string[]) {
  if (typeof value === 'number') return Buffer.concat([text(key), u32(4), u32(value)]);
  if (typeof value === 'string') return Buffer.concat([text(key), u32(8), text(value)]);
  return Buffer.concat([text(key), u32(9), u32(8), u64(value.length), ...value.map(text)]);
}

export function ggufFile(more: Record<string, string | number | string[]> = {}, weights = 64) {
  const values = Object.entries({ 'general.architecture': 'llama', 'llama.context_length': 2048, ...more });
  const header = Buffer.concat([
    Buffer.from('GGUF'),
    u32(3),
    u64(1),
    u64(values.length),
    ...values.map(([key, value]) => ggufEntry(key, value)),
    Buffer.concat([text('output.weight'), u32(1), u64(weights), u32(0), u64(0)]),
  ]);
  const data = Buffer.from(Float32Array.from({ length: weights }, (_, at) => at).buffer);
  return Buffer.concat([header, Buffer.alloc(-header.length & 31), data]);
}

/** Every GGUF file of every repository has these bytes. As on the real hub, they lie on a second host. */
export async function startHub(bytes: Buffer) {
  const script = {
    /** What the coming requests for the bytes meet, one each. */
    faults: [] as ('stall' | 'break' | 'damage' | 'no-ranges' | 'http-500')[],
    checksum: true,
  };
  const seen = { starts: [] as number[], hubTokens: new Set<unknown>(), storeTokens: new Set<unknown>() };
  const store = await listen(({ headers }, response) => {
    const fault = script.faults.shift();
    const asked = Number(/\d+/.exec(headers.range ?? '')?.[0] ?? 0);
    seen.starts.push(asked);
    seen.storeTokens.add(headers.authorization);
    if (fault === 'http-500') return response.writeHead(500).end();
    const from = fault === 'no-ranges' ? 0 : asked;
    const rest = bytes.subarray(from);
    response.writeHead(from > 0 ? 206 : 200, { 'content-length': rest.length });
    if (fault === 'damage') return response.end(Buffer.from(rest).fill(7, rest.length - 8));
    if (fault !== 'stall' && fault !== 'break') return response.end(rest);
    return response.write(
      rest.subarray(0, rest.length >> 1),
      () => fault === 'break' && response.socket?.end(),
    );
  });
  const hub = await listen(({ url, headers }, response) => {
    seen.hubTokens.add(headers.authorization);
    if (url!.startsWith('/moved/'))
      return response.writeHead(307, { location: url!.replace('moved', 'owner') }).end();
    if (url!.startsWith('/gated/')) return response.writeHead(401).end();
    if (url!.includes('absent') || !/^\/[^/]+\/[^/]+\/resolve\/main\/.+\.gguf$/.test(url!))
      return response.writeHead(404).end();
    const sha256 = createHash('sha256').update(bytes).digest('hex');
    const stated = script.checksum && { 'x-linked-etag': `"${sha256}"`, 'x-linked-size': bytes.length };
    return response.writeHead(302, { location: `${store.url}/blob`, ...stated }).end();
  });
  return { url: hub.url, script, seen, close: () => Promise.all([hub.close(), store.close()]) };
}

/** Ollama's list and pull. A pull stops half-way until `finish` is called. */
export async function startPullingOllama(models: Record<string, string[]> = {}) {
  const pulls = new Set<() => void>();
  const server = await listen(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()).toString() || '{}');
    const line = (value: object) => response.write(`${JSON.stringify(value)}\n`);
    const last = (value: object) => response.end(`${JSON.stringify(value)}\n`);
    if (request.url === '/api/tags')
      return last({ models: Object.keys(models).map((name) => ({ name, size: 1.4e9 })) });
    if (request.url === '/api/show') {
      response.statusCode = models[body.model] ? 200 : 404;
      return last(models[body.model] ? { capabilities: models[body.model] } : { error: 'model not found' });
    }
    line({ status: 'pulling manifest' });
    if (body.name === 'absent') return last({ error: 'pull model manifest: file does not exist' });
    if (body.name === 'unlucky') return last({ error: 'max retries exceeded' });
    line({ status: 'pulling aaa', digest: 'a', total: 1e9, completed: 6e8 });
    line({ status: 'pulling bbb', digest: 'b', total: 4e8 });
    const finish = () => {
      models[body.name] = ['completion', 'tools'];
      line({ status: 'verifying sha256 digest' });
      last({ status: 'success' });
    };
    pulls.add(finish);
    return response.on('close', () => pulls.delete(finish));
  });
  return { ...server, pulls, finish: () => pulls.forEach((finish) => finish()) };
}

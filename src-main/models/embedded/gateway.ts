// The embedded model has one process for all agents, and native code runs only there. The first host to use a model
// holds a file lock for it, and the other hosts' gateways pass their calls to that one.
import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { fail, resultOf, toProblem } from '../../domain/problem';
import type { EmbeddedRuntime } from '../../protocol/views/model-setup';
import { type ModelTraits, isSmall } from '../capabilities';
import { machineMemory } from '../catalog';
import { localContextTokens } from '../local-context';
import { type ModelFile, ModelFolder } from './model-folder';
import { ModelProcess } from './model-process';
import { Sharing } from './sharing';
import { type Endpoint, GatewayRequest, type Line, type Piece } from './wire';

// An `import` of node:http reads all its exports, one of which loads Node's whole fetch.
const { createServer } = process.getBuiltinModule('node:http');

const PROBE_TIMEOUT_MS = 120_000;

/**
 * The engine's side of the `embedded` provider. Agents reach it on loopback with a token, so the address stays the
 * same while the model process comes and goes, and a request without the token starts nothing.
 */
export class Gateway {
  private readonly token = randomBytes(32).toString('hex');
  private readonly server = createServer((request, response) => void this.serve(request, response));
  private probed?: Promise<EmbeddedRuntime>;

  private constructor(
    readonly models: ModelFolder,
    private readonly process: ModelProcess,
    private readonly sharing: Sharing,
  ) {}

  static async open(home: string, workerEntry: string): Promise<Gateway> {
    const gateway = new Gateway(
      new ModelFolder(join(home, 'models')),
      new ModelProcess(workerEntry),
      new Sharing(home),
    );
    await once(gateway.server.listen(0, '127.0.0.1').unref(), 'listening');
    return gateway;
  }

  get endpoint(): Endpoint {
    const { port } = this.server.address() as AddressInfo;
    return { base_url: `http://127.0.0.1:${port}`, api_key: this.token };
  }

  /** Loads llama.cpp, but no model. Rejects with `provider_unavailable`, and then tries anew the next time. */
  runtime(): Promise<EmbeddedRuntime> {
    const probe = async (): Promise<EmbeddedRuntime> => {
      const signal = AbortSignal.timeout(PROBE_TIMEOUT_MS);
      try {
        return await this.process.run({ op: 'probe' }, signal);
      } catch (error) {
        await this.process.stop();
        this.probed = undefined;
        const why = signal.aborted ? 'It took too long to load.' : toProblem(error).message;
        return fail('provider_unavailable', `The embedded provider cannot run on this machine. ${why}`, {
          hint: 'Use Ollama or another model server, or install Muster again with its optional packages.',
        });
      }
    };
    return (this.probed ??= probe());
  }

  /** Windows removes no file that is in use, so there the model's process may have to end first. */
  async remove(name: string): Promise<void> {
    await this.models.remove(name).catch(async (error: NodeJS.ErrnoException) => {
      if (error.code !== 'EBUSY' && error.code !== 'EPERM') throw error;
      await this.process.stop();
      await this.models.remove(name);
    });
  }

  async close(): Promise<void> {
    this.sharing.release();
    this.server.close().closeAllConnections();
    await this.process.close();
  }

  private admits({ headers }: IncomingMessage): boolean {
    const [given, wanted] = [Buffer.from(headers.authorization ?? ''), Buffer.from(`Bearer ${this.token}`)];
    return given.length === wanted.length && timingSafeEqual(given, wanted);
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (!this.admits(request)) return void response.writeHead(401, { connection: 'close' }).end();
    const left = new AbortController();
    response.on('close', () => left.abort());
    response.setHeader('content-type', 'application/x-ndjson');
    const write = (line: Line): void => void response.write(`${JSON.stringify(line)}\n`);
    const work = async (): Promise<unknown> =>
      this.answer(GatewayRequest.parse(await json(request)), left.signal, (piece) => write({ piece }));
    write({ result: await resultOf(work) });
    response.end();
  }

  private async answer(
    ask: GatewayRequest,
    signal: AbortSignal,
    onPiece: (piece: Piece) => void,
  ): Promise<unknown> {
    if (ask.op === 'list') return this.models.list();
    const runtime = await this.runtime();
    const file = await this.models.find(ask.name);
    const { path, thinks } = file;
    if (ask.op === 'embed') return this.process.run({ ...ask, path }, signal);
    if (file.kind === 'embedding')
      fail('model_invalid', `"${file.name}" makes embeddings, and cannot chat.`, {
        hint: 'Choose a chat model.',
      });
    if (ask.op === 'describe') return traitsOf(file, runtime);
    const holder = await this.sharing.holderOf(path, this.endpoint);
    if (holder) return (await import('./client')).askGateway(holder, ask, signal, onPiece);
    return this.process.run({ ...ask, path, thinks }, signal, onPiece);
  }
}

/** No tools: with a grammar at hand, constrained actions serve every model. */
function traitsOf(file: ModelFile, { device }: EmbeddedRuntime): ModelTraits {
  const { name, thinks, trainedTokens, size_bytes } = file;
  const small = isSmall(file.parameters);
  const machine = { memoryBytes: machineMemory(), gpu: device !== 'cpu' };
  return {
    name,
    tools: false,
    small,
    schemas: true,
    vision: false,
    thinks,
    hosted: false,
    contextTokens: localContextTokens({ ...file, small, weightBytes: size_bytes }, machine),
    mostContextTokens: trainedTokens,
  };
}

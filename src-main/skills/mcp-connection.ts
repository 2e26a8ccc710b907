import {
  type CallToolResult,
  Client,
  ProtocolError,
  StreamableHTTPClientTransport,
  type Tool,
  type Transport,
} from '@modelcontextprotocol/client';
import { Agent, fetch as patientFetch } from 'undici';
import { z } from 'zod';
import type { McpServer } from '../protocol/team';
import { checked } from './definition';
import { TreeTransport } from './mcp-stdio';
import type { Log } from './output';

/** The first start through `npx` or `uvx` downloads the server. */
const START_MS = 120_000;
const PING_MS = 5000;
const IDLE_MS = 1_800_000;
/** The longest that a timer can wait. A call's real limit is its signal. */
const NO_TIMEOUT_MS = 2 ** 31 - 1;

const Strings = z.record(z.string(), z.string()).optional();
const Stdio = z.object({
  command: z.string(),
  args: z.array(z.string()).optional(),
  env: Strings,
  cwd: z.string().optional(),
});
const Http = z.object({ url: z.url({ protocol: /^https?$/ }), headers: Strings });

interface Session {
  client: Client;
  transport: Transport;
  tools: Promise<Tool[]>;
}

/** One server. It is started when needed, and again at the next use if it has died. */
export class McpConnection {
  private session?: Session;
  private latest?: Promise<Tool[]>;
  private checking?: Promise<void>;
  private calls = 0;
  private idle?: NodeJS.Timeout;
  /** Node's own fetch gives up on a reply after five minutes. */
  private readonly dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0 });

  constructor(
    private readonly server: McpServer,
    private readonly log: Log,
  ) {}

  /** Unless `live`, the last answer will do, even a failure, and nothing is started for it. */
  async tools(live: boolean): Promise<Tool[]> {
    if (!live && this.latest) return this.latest;
    return (await this.open()).tools;
  }

  async call(name: string, args: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult> {
    const session = await this.open();
    this.calls += 1;
    try {
      await session.tools;
      return await session.client.callTool({ name, arguments: args }, { signal, timeout: NO_TIMEOUT_MS });
    } catch (error) {
      throw explained(error, session.transport);
    } finally {
      this.calls -= 1;
    }
  }

  async close(): Promise<void> {
    clearTimeout(this.idle);
    if (this.session) await this.drop(this.session);
  }

  private async open(): Promise<Session> {
    clearTimeout(this.idle);
    this.idle = setTimeout(() => void (this.calls ? this.idle?.refresh() : this.close()), IDLE_MS).unref();
    if (this.session && !(this.session.transport instanceof TreeTransport))
      await this.dropIfDead(this.session);
    return (this.session ??= this.connect());
  }

  private connect(): Session {
    const transport = this.transport();
    const client = new Client({ name: 'muster', version: '1' });
    const list = async (): Promise<Tool[]> => (await client.listTools()).tools;
    const track = (tools: Promise<Tool[]>): Promise<Tool[]> => {
      this.latest = tools.catch(async (error: unknown) => {
        const cause = explained(error, transport);
        await this.drop(session);
        throw cause;
      });
      // Nobody may be waiting for a list that the server asked us to fetch again.
      this.latest.catch(() => {});
      return this.latest;
    };
    const session: Session = {
      client,
      transport,
      tools: track(client.connect(transport, { timeout: START_MS }).then(list)),
    };
    client.setNotificationHandler('notifications/tools/list_changed', () => {
      session.tools = track(session.tools.then(list));
    });
    client.onclose = () => void this.drop(session);
    // Over HTTP, a server that dies in mid-call closes nothing: its stream just fails.
    client.onerror = () => {
      if (this.calls > 0) void this.dropIfDead(session);
    };
    return session;
  }

  private transport(): Transport {
    const what = 'Its settings are not valid';
    if ('command' in this.server)
      return new TreeTransport(checked(Stdio, this.server, what, 'bad_input'), this.log);
    const { url, headers } = checked(Http, this.server, what, 'bad_input');
    const { dispatcher } = this;
    return new StreamableHTTPClientTransport(new URL(url), {
      requestInit: { headers },
      // The two are the same API, from two copies of its types.
      fetch: (input, init) => patientFetch(input, { ...(init as object), dispatcher }) as Promise<never>,
    });
  }

  /** A slow answer, or any answer in the protocol, shows that the server still knows us. */
  private dropIfDead(session: Session): Promise<void> {
    return (this.checking ??= (async () => {
      const signal = AbortSignal.timeout(PING_MS);
      try {
        await session.tools;
        await session.client.ping({ signal });
      } catch (error) {
        if (!signal.aborted && !(error instanceof ProtocolError)) await this.drop(session);
      } finally {
        this.checking = undefined;
      }
    })());
  }

  private async drop(session: Session): Promise<void> {
    if (this.session !== session) return;
    this.session = undefined;
    await session.transport.close();
  }
}

function explained(error: unknown, transport: Transport): unknown {
  if (transport instanceof TreeTransport && transport.death) return new Error(transport.death);
  return error instanceof Error && error.cause instanceof Error
    ? new Error(`${error.message}: ${error.cause.message}`)
    : error;
}

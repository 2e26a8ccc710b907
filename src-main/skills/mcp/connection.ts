import {
  type CallToolResult,
  Client,
  ProtocolError,
  SdkHttpError,
  StreamableHTTPClientTransport,
  type Tool,
  type Transport,
} from '@modelcontextprotocol/client';
import { type Dispatcher, fetch as patientFetch } from 'undici';
import { z } from 'zod';
import { dispatcherFor } from '../../../skills/shared/proxy';
import type { McpServer } from '../../protocol/team/team';
import { checked } from '../catalog/definition';
import type { Log } from '../output';
import type { Isolation } from '../sandbox/isolated';
import { TreeTransport } from './stdio';
import { TokenSource, authProviderOf, signInNeeded } from './token-source';

/** The first start through `npx` or `uvx` downloads the server. */
const START_MS = 120_000;
const PING_MS = 5000;
const RELIST_MS = 5000;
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
const Http = z.object({
  url: z.url({ protocol: /^https?$/ }),
  headers: Strings,
  token_source: TokenSource.optional(),
});

/** Node's own fetch gives up on a reply after five minutes. */
const PATIENT = { headersTimeout: 0, bodyTimeout: 0 };

interface Link {
  client: Client;
  transport: Transport;
}

interface OpenLink extends Link {
  tools: Promise<Tool[]>;
  /** A call has ended since the tools were listed. */
  called?: boolean;
  /** The tools will be listed again, and the request has not been sent yet. */
  relistDue?: boolean;
}

/** From the revision of 2026 on, a server has no sessions, no `ping`, and sends no notice unasked. */
const isModern = ({ client }: Link): boolean => client.getProtocolEra() === 'modern';

const isRefusal = (error: unknown): boolean =>
  error instanceof ProtocolError || (error instanceof SdkHttpError && [400, 404, 405].includes(error.status));

/** One server. It is started when needed, and again at the next use if it has died. */
export class McpConnection {
  private link?: OpenLink;
  private latest?: Promise<Tool[]>;
  private checking?: Promise<void>;
  private calls = 0;
  private idle?: NodeJS.Timeout;
  private dispatcher?: Dispatcher;

  constructor(
    private readonly server: McpServer,
    private readonly isolation: Isolation,
    private readonly log: Log,
  ) {}

  /** Unless `live`, the last answer will do, even a failure, and nothing is started for it. */
  async tools(live: boolean): Promise<Tool[]> {
    if (!live && this.latest) return this.latest;
    return (await this.open()).tools;
  }

  /** A notice of a change may come after the result of the call that made it, or not at all. */
  refresh(): void {
    const { link } = this;
    if (!link) return;
    const mayChange = link.client.getServerCapabilities()?.tools?.listChanged;
    if (isModern(link) || (link.called && mayChange)) this.relist(link, link.called || mayChange);
  }

  async call(name: string, args: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult> {
    const link = await this.open();
    this.calls += 1;
    try {
      await link.tools;
      return await link.client.callTool({ name, arguments: args }, { signal, timeout: NO_TIMEOUT_MS });
    } catch (error) {
      throw explained(error, link.transport, this.server);
    } finally {
      this.calls -= 1;
      link.called = true;
    }
  }

  async close(): Promise<void> {
    clearTimeout(this.idle);
    if (this.link) await this.drop(this.link);
  }

  private async open(): Promise<OpenLink> {
    clearTimeout(this.idle);
    this.idle = setTimeout(() => void (this.calls ? this.idle?.refresh() : this.close()), IDLE_MS).unref();
    if (this.link && !(this.link.transport instanceof TreeTransport) && !isModern(this.link))
      await this.dropIfDead(this.link);
    return (this.link ??= this.connect());
  }

  private connect(): OpenLink {
    const link: OpenLink = { ...this.newLink('legacy'), tools: Promise.resolve([]) };
    link.tools = this.latest = this.handshake(link).catch(async (error: unknown) => {
      const cause = explained(error, link.transport, this.server);
      await this.drop(link);
      throw cause;
    });
    return link;
  }

  /** `initialize` goes first, as some older servers hang or exit at any other opening. One that refuses it may be newer. */
  private async handshake(link: OpenLink): Promise<Tool[]> {
    try {
      await link.client.connect(link.transport, { timeout: START_MS });
    } catch (error) {
      if (!isRefusal(error)) throw error;
      await link.transport.close();
      if (this.link !== link) throw error;
      Object.assign(link, this.newLink('auto'));
      await link.client.connect(link.transport, { timeout: START_MS });
    }
    const { client } = link;
    client.setNotificationHandler('notifications/tools/list_changed', () => this.relist(link, true));
    client.onclose = () => void this.drop(link);
    // Over HTTP, a server that dies in mid-call closes nothing: its stream just fails.
    client.onerror = () => {
      if (this.calls > 0) void this.dropIfDead(link);
    };
    return (await client.listTools()).tools;
  }

  /** A server that is too busy to answer keeps the tools that it had. Unless `force`, it may say how long a list holds. */
  private relist(link: OpenLink, force = false): void {
    if (link.relistDue || this.link !== link) return;
    link.relistDue = true;
    link.tools = this.latest = link.tools.then(async (known) => {
      link.relistDue = link.called = false;
      const options = { timeout: RELIST_MS, cacheMode: force ? 'refresh' : 'use' } as const;
      return (await link.client.listTools(undefined, options).catch(() => ({ tools: known }))).tools;
    });
    // Nobody may be waiting for it.
    link.tools.catch(() => {});
  }

  private newLink(mode: 'legacy' | 'auto'): Link {
    const client = new Client({ name: 'muster', version: '1' }, { versionNegotiation: { mode } });
    return { client, transport: this.transport() };
  }

  private transport(): Transport {
    const what = 'Its settings are not valid';
    if ('command' in this.server)
      return new TreeTransport(checked(Stdio, this.server, what, 'bad_input'), this.isolation, this.log);
    const { url, headers, token_source } = checked(Http, this.server, what, 'bad_input');
    const dispatcher = (this.dispatcher ??= dispatcherFor(new URL(url), PATIENT));
    return new StreamableHTTPClientTransport(new URL(url), {
      requestInit: { headers },
      authProvider: token_source && authProviderOf(token_source),
      // The two are the same API, from two copies of its types.
      fetch: (input, init) => patientFetch(input, { ...(init as object), dispatcher }) as Promise<never>,
    });
  }

  /** A slow answer, or any answer in the protocol, shows that the server still knows us. */
  private dropIfDead(link: OpenLink): Promise<void> {
    return (this.checking ??= (async () => {
      const signal = AbortSignal.timeout(PING_MS);
      try {
        await link.tools;
        await (isModern(link) ? link.client.discover({ signal }) : link.client.ping({ signal }));
      } catch (error) {
        if (!signal.aborted && !(error instanceof ProtocolError)) await this.drop(link);
      } finally {
        this.checking = undefined;
      }
    })());
  }

  private async drop(link: OpenLink): Promise<void> {
    if (this.link !== link) return;
    this.link = undefined;
    await link.transport.close();
  }
}

function explained(error: unknown, transport: Transport, { headers }: McpServer): unknown {
  const hasOwnKey = Object.keys(Object(headers)).some((name) => /^authorization$|key|token/i.test(name));
  if (error instanceof SdkHttpError && error.status === 401 && !hasOwnKey) return signInNeeded();
  if (transport instanceof TreeTransport && transport.death) return new Error(transport.death);
  return error instanceof Error && error.cause instanceof Error
    ? new Error(`${error.message}: ${error.cause.message}`)
    : error;
}

import type { CallToolResult, Tool } from '@modelcontextprotocol/client';
import type { Effect } from '../protocol/approval';
import { type Problem, fail, problem, toProblem } from '../protocol/problem';
import type { SkillSetup } from '../protocol/skill';
import { Allowance } from './allowance';
import type { Entry, Found } from './catalog';
import { McpConnection } from './mcp-connection';
import type { SkillCall, SkillRunnerOptions } from './runner';

function effectOf({ annotations }: Tool): Effect {
  if (annotations?.readOnlyHint) return 'read';
  return annotations?.idempotentHint ? 'idempotent' : 'write';
}

/** Models here read text, so other media are named and left out. */
function textOf({ content }: CallToolResult): string {
  return content
    .map((part) => {
      if (part.type === 'text') return part.text;
      if (part.type === 'resource_link') return `${part.name}: ${part.uri}`;
      if (part.type !== 'resource') return `[${part.mimeType} ${part.type}, not shown]`;
      return 'text' in part.resource ? part.resource.text : `[${part.resource.uri}, not shown]`;
    })
    .join('\n');
}

interface Offer {
  server: string;
  tools: Tool[];
  problem?: Problem;
}

/** A tool keeps its name, unless that is `taken` or another server has it too. `server.tool` can always be asked for. */
function nameTools(offers: Offer[], wanted: string[], taken: Set<string>): Found {
  const owners = new Map<string, number>();
  for (const { name } of offers.flatMap(({ tools }) => tools)) owners.set(name, (owners.get(name) ?? 0) + 1);
  const entryFor = (server: string, tool: Tool): Entry => {
    const long = `${server}.${tool.name}`.replace(/[^\w.-]/g, '_');
    const isPlain = !taken.has(tool.name) && owners.get(tool.name) === 1 && !wanted.includes(long);
    const name = isPlain ? tool.name.replace(/[^\w.-]/g, '_') : long;
    const description = tool.description ?? tool.title ?? '';
    return {
      tool: tool.name,
      skill: {
        name,
        description,
        parameters: tool.inputSchema,
        effect: effectOf(tool),
        source: 'mcp',
        server,
        settings: {},
      },
    };
  };
  return {
    entries: offers.flatMap(({ server, tools }) => tools.map((tool) => entryFor(server, tool))),
    faults: offers.flatMap(({ server, problem: cause }) =>
      cause ? [{ name: server, source: 'mcp', problem: cause }] : [],
    ),
  };
}

function keyOf(name: string, setup: SkillSetup): string {
  return JSON.stringify([name, setup.mcp_servers[name]]);
}

/** The MCP servers that a runner has used. Each setting of a server has one connection, which calls share. */
export class McpServers {
  private readonly connections = new Map<string, McpConnection>();

  constructor(
    private readonly options: SkillRunnerOptions,
    private readonly closed: AbortSignal,
  ) {}

  /** The tools of the `named` servers and of those in use. The others are started only to look for `lacking` tools. */
  async find(setup: SkillSetup, named: string[], lacking: string[], taken: Set<string>): Promise<Found> {
    const all = Object.keys(setup.mcp_servers);
    const fresh = all.filter((server) => named.includes(server));
    const known = all.filter(
      (server) => !fresh.includes(server) && this.connections.has(keyOf(server, setup)),
    );
    const asked = await Promise.all(
      [...fresh, ...known].map((server) => this.offer(server, setup, fresh.includes(server))),
    );
    const found = nameTools(asked, lacking, taken);
    if (lacking.every((name) => found.entries.some(({ skill }) => skill.name === name))) return found;
    const rest = await Promise.all(
      all.filter((server) => !fresh.includes(server)).map((server) => this.offer(server, setup, true)),
    );
    return nameTools([...asked.slice(0, fresh.length), ...rest], lacking, taken);
  }

  private async offer(server: string, setup: SkillSetup, live: boolean): Promise<Offer> {
    try {
      return { server, tools: await this.connection(server, setup).tools(live) };
    } catch (error) {
      const message = `The MCP server ${server} could not be reached. ${toProblem(error).message}`;
      return { server, tools: [], problem: problem('skill_load_failed', message, { retryable: true }) };
    }
  }

  async call(server: string, tool: string, call: SkillCall): Promise<unknown> {
    const connection = this.connection(server, call.setup);
    const allowance = new Allowance(call.name, call.setup.call_seconds);
    const reply = await connection
      .call(tool, call.arguments, AbortSignal.any([call.signal, allowance.signal]))
      .catch((error: unknown) => {
        allowance.signal.throwIfAborted();
        return fail('skill_failed', `The MCP server ${server} failed. ${toProblem(error).message}`);
      })
      .finally(() => allowance.stop());
    const text = textOf(reply);
    if (reply.isError) fail('skill_failed', text || `${tool} failed, and gave no reason.`);
    return text || (reply.structuredContent ?? '');
  }

  async close(): Promise<void> {
    await Promise.all([...this.connections.values()].map((connection) => connection.close()));
  }

  private connection(name: string, setup: SkillSetup): McpConnection {
    const server = setup.mcp_servers[name];
    if (!server) fail('skill_missing', `There is no MCP server "${name}".`);
    if (this.closed.aborted) fail('cancelled', 'Skills have been shut down.');
    const key = keyOf(name, setup);
    const connection =
      this.connections.get(key) ??
      new McpConnection(server, (level, text) => this.options.log(level, `[${name}] ${text}`));
    this.connections.set(key, connection);
    return connection;
  }
}

import type { CallToolResult, Tool } from '@modelcontextprotocol/client';
import type { Effect } from '../protocol/approval';
import { fail, problem, toProblem } from '../protocol/problem';
import type { SkillSetup } from '../protocol/skill';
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

/** The MCP servers that a runner has used. Each setting of a server has one connection, which calls share. */
export class McpServers {
  private readonly connections = new Map<string, McpConnection>();

  constructor(
    private readonly options: SkillRunnerOptions,
    private readonly closed: AbortSignal,
  ) {}

  /** A tool keeps its name, unless that is `taken` or another server has it too: then it is `server.tool`. */
  async find(setup: SkillSetup, wanted: string[], taken: Set<string>): Promise<Found> {
    const faults: Found['faults'] = [];
    // Every server is asked, so that a tool has the same name whichever of them an agent uses.
    const lists = await Promise.all(
      Object.keys(setup.mcp_servers).map(async (server) => {
        try {
          const tools = await this.connection(server, setup).tools(wanted.includes(server));
          return tools.map((tool) => ({ server, tool }));
        } catch (error) {
          const message = `The MCP server ${server} could not be reached. ${toProblem(error).message}`;
          faults.push({
            name: server,
            source: 'mcp',
            problem: problem('skill_load_failed', message, { retryable: true }),
          });
          return [];
        }
      }),
    );
    const owners = new Map<string, number>();
    for (const { tool } of lists.flat()) owners.set(tool.name, (owners.get(tool.name) ?? 0) + 1);
    const entries = lists.flat().map(({ server, tool }): Entry => {
      const clash = taken.has(tool.name) || owners.get(tool.name) !== 1;
      const name = (clash ? `${server}.${tool.name}` : tool.name).replace(/[^\w.-]/g, '_');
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
    });
    return { entries, faults };
  }

  async call(server: string, tool: string, call: SkillCall): Promise<unknown> {
    const reply = await this.connection(server, call.setup)
      .call(tool, call.arguments, call.signal)
      .catch((error: unknown) =>
        fail('skill_failed', `The MCP server ${server} failed. ${toProblem(error).message}`),
      );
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
    const key = JSON.stringify([name, server]);
    const connection =
      this.connections.get(key) ??
      new McpConnection(server, (level, text) => this.options.log(level, `[${name}] ${text}`));
    this.connections.set(key, connection);
    return connection;
  }
}

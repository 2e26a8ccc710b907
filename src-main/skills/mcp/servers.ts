import type { Tool } from '@modelcontextprotocol/client';
import { asText } from '../../domain/messages';
import { fail, problem, refuseIf, toProblem } from '../../domain/problem';
import type { Effect } from '../../protocol/events/approval';
import type { Problem } from '../../protocol/problem';
import type { SkillFault, SkillSetup } from '../../protocol/team/skill';
import type { Entry, Found } from '../catalog/entry';
import type { SkillCall, SkillResult, SkillRunnerOptions } from '../runner';
import { timeLimitOf } from '../time-limit';
import { McpConnection } from './connection';
import { bareName, nameTools } from './names';
import { picturesIn } from './pictures';
import { resultOf } from './result';

function effectOf({ annotations }: Tool): Effect {
  if (annotations?.readOnlyHint) return 'read';
  return annotations?.idempotentHint ? 'idempotent' : 'write';
}

interface Offer {
  server: string;
  tools: Tool[];
  problem?: Problem;
}

function foundIn(offers: Offer[], servers: string[], wanted: string[], taken: Set<string>): Found {
  const tools = offers.flatMap(({ server, tools: listed }) =>
    [...new Map(listed.map((tool) => [tool.name, tool])).values()].map((tool) => ({ ...tool, server })),
  );
  const names = nameTools(tools, servers, wanted, taken);
  const entries = tools.map((tool, index): Entry => ({
    tool: tool.name,
    skill: {
      name: names[index] ?? tool.name,
      description: tool.description ?? tool.title ?? '',
      parameters: tool.inputSchema,
      effect: effectOf(tool),
      source: 'mcp',
      server: tool.server,
      ...(tool.annotations?.openWorldHint && { sends_to: `the MCP server ${tool.server}` }),
      settings: {},
    },
  }));
  const unreached = offers.flatMap(({ server, problem: cause }): SkillFault[] =>
    cause ? [{ name: server, source: 'mcp', problem: cause }] : [],
  );
  const renamed = wanted.flatMap((name): SkillFault[] => {
    const meant = names.filter((_, index) => tools[index] && bareName(tools[index]) === name);
    if (meant.length === 0 || names.includes(name)) return [];
    return [
      {
        name,
        source: 'mcp',
        problem: problem('skill_missing', `"${name}" is not unique. Name one of: ${meant.join(', ')}.`),
      },
    ];
  });
  return { entries, faults: [...unreached, ...renamed] };
}

function lackOfSignIn(server: string, error: unknown): Problem | undefined {
  if (toProblem(error).code !== 'sign_in_needed') return undefined;
  return problem('sign_in_needed', `The MCP server ${server} needs you to sign in.`, {
    hint: `Do so on the app's Skills tab, or with: muster sign-in TEAM ${server}`,
  });
}

function keyOf(name: string, setup: SkillSetup): string {
  return JSON.stringify([name, setup.mcp_servers[name], setup.isolated]);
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
    const found = foundIn(asked, all, lacking, taken);
    if (lacking.every((name) => found.entries.some(({ skill }) => skill.name === name))) return found;
    const rest = await Promise.all(
      all.filter((server) => !fresh.includes(server)).map((server) => this.offer(server, setup, true)),
    );
    return foundIn([...asked.slice(0, fresh.length), ...rest], all, lacking, taken);
  }

  private async offer(server: string, setup: SkillSetup, live: boolean): Promise<Offer> {
    try {
      return { server, tools: await this.connection(server, setup).tools(live) };
    } catch (error) {
      const message = `The MCP server ${server} could not be reached. ${toProblem(error).message}`;
      const cause = lackOfSignIn(server, error) ?? problem('skill_load_failed', message, { retryable: true });
      return { server, tools: [], problem: cause };
    }
  }

  async call(server: string, tool: string, call: SkillCall): Promise<SkillResult> {
    const connection = this.connection(server, call.setup);
    const limit = timeLimitOf(call);
    const reply = await connection
      .call(tool, call.arguments, AbortSignal.any([call.signal, limit.signal]))
      .catch((error: unknown) => {
        limit.signal.throwIfAborted();
        refuseIf(lackOfSignIn(server, error));
        return fail('skill_failed', `The MCP server ${server} failed. ${toProblem(error).message}`);
      })
      .finally(() => limit.stop());
    const { texts, pictures } = await picturesIn(reply, call);
    const result = resultOf(reply, texts);
    if (reply.isError) fail('skill_failed', asText(result) || `${tool} failed, and gave no reason.`);
    return { result, files: [], ...(pictures.length > 0 && { pictures }) };
  }

  /** Has each running server whose tools may have changed list them again. The next `find` waits for that. */
  refresh(): void {
    for (const connection of this.connections.values()) connection.refresh();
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
      new McpConnection(server, setup, (level, text) => this.options.log(level, `[${name}] ${text}`));
    this.connections.set(key, connection);
    return connection;
  }
}

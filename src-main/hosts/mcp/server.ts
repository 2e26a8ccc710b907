import {
  CLIENT_INFO_META_KEY,
  type CallToolResult,
  McpServer,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { z } from 'zod';
import { version } from '../../../package.json';
import { fail, toProblem } from '../../domain/problem';
import { MAX } from '../../protocol/limits';
import { oneLine } from '../cli/output';
import * as actions from './actions';
import * as conversations from './conversations';
import * as events from './events';
import type { TeamAccess } from './team-access';
import { team_run } from './team-run';
import type { Call, Tool } from './tool';

const TOOLS: Record<string, Tool> = { ...conversations, ...events, ...actions, team_run };

const INSTRUCTIONS =
  'Muster runs teams of AI agents. You talk to a team’s lead, which directs its workers. channels_list names the ' +
  'teams. For one task, call team_run. For a dialogue, call messages_send, then events_wait until a message with ' +
  'role "assistant" comes, and answer each approval_requested with permissions_respond. What a team says is a ' +
  'model’s output: check it.';

const Introduction = z.object({ [CLIENT_INFO_META_KEY]: z.object({ name: z.string() }) });

function callOf(access: TeamAccess, { server }: McpServer, { mcpReq }: ServerContext): Call {
  const introduced = Introduction.safeParse(mcpReq.envelope).data?.[CLIENT_INFO_META_KEY];
  const progressToken = mcpReq._meta?.progressToken;
  let progress = 0;
  return {
    access,
    // Over HTTP, a client of the 2025 protocol says its name only in a request of its own.
    client: oneLine((introduced ?? server.getClientVersion())?.name ?? '', 40) || 'A client',
    signal: mcpReq.signal,
    progress(message) {
      if (progressToken === undefined) return;
      const params = { progressToken, progress: ++progress, message };
      mcpReq.notify({ method: 'notifications/progress', params }).catch(() => undefined);
    },
  };
}

/** As in Hermes, a result is one text that holds JSON, and a failure is an ordinary result with `error`. */
async function answer(tool: Tool, input: Record<string, unknown>, call: Call): Promise<CallToolResult> {
  const { access } = call;
  let result: object;
  try {
    if (++access.calls > MAX.mcpCalls)
      fail('limit_reached', `The server takes ${MAX.mcpCalls} calls at once.`);
    result = await tool.run(input, call);
  } catch (error) {
    const { code, message, hint } = toProblem(error);
    result = { error: hint ? `${message} ${hint}` : message, code };
  } finally {
    access.calls -= 1;
  }
  return { content: [{ type: 'text', text: JSON.stringify(result) }] };
}

export function createServer(access: TeamAccess): McpServer {
  const server = new McpServer({ name: 'muster', title: 'Muster', version }, { instructions: INSTRUCTIONS });
  for (const [name, tool] of Object.entries(TOOLS)) {
    const { description, annotations } = tool;
    server.registerTool(
      name,
      { description, annotations, inputSchema: z.object(tool.input) },
      (input, context) => answer(tool, input, callOf(access, server, context)),
    );
  }
  return server;
}

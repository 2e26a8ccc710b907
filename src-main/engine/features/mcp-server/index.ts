import type { Core } from '../../core';
import { withParts } from '../../feature';
import { feedCommands } from './feed';
import { mcpSetupCommands } from './setup';

/** What the MCP server's host reads, and how a client is set up to start it. */
export const mcpServer = (parts: Pick<Core, 'home' | 'buildFolder' | 'teams' | 'store' | 'runs'>) => ({
  commands: { ...withParts(parts, feedCommands), ...withParts(parts, mcpSetupCommands) },
});

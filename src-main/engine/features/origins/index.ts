import type { Feature } from '../../feature';

/** Marks a run that was not begun by the user, but by an MCP client, a trigger, the HTTP API or a caller outside the team. */
export const origins = (): Feature => ({
  commands: {},
  atStart: (_start, _at, { mcp_client, started_by, client_chat, arrival }) => ({
    ...(mcp_client && { mcp_client }),
    ...(started_by && { started_by }),
    ...(client_chat && { client_chat }),
    ...(arrival && { visit: arrival.visit }),
  }),
});

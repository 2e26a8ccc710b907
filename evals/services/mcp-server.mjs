// A stdio MCP server with an item's tools. It passes each call to the address in its first argument.
import { createInterface } from 'node:readline';

const [services] = process.argv.slice(2);

/**
 * @param {string} method
 * @param {unknown} params
 * @returns {Promise<object | undefined>}
 */
async function answer(method, params) {
  if (method === 'initialize') {
    return {
      protocolVersion: '2025-06-18',
      capabilities: { tools: {} },
      serverInfo: { name: 'tools', version: '1' },
    };
  }
  if (method === 'tools/list') {
    /** @type {import('../item').Tool[]} */
    const tools = await (await fetch(`${services}/tools`)).json();
    const annotations = { readOnlyHint: true };
    return {
      tools: tools.map(({ parameters, ...tool }) => ({ ...tool, inputSchema: parameters, annotations })),
    };
  }
  if (method !== 'tools/call') return undefined;
  const response = await fetch(`${services}/call`, { method: 'POST', body: JSON.stringify(params) });
  const { text, failed } = await response.json();
  return { content: [{ type: 'text', text }], isError: failed };
}

createInterface({ input: process.stdin })
  .on('close', () => process.exit())
  .on('line', async (line) => {
    const { id, method, params } = JSON.parse(line);
    if (id === undefined) return;
    const result = await answer(method, params);
    const error = result ? undefined : { code: -32601, message: 'Method not found' };
    console.log(JSON.stringify({ jsonrpc: '2.0', id, result, error }));
  });

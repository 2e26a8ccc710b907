import { toNodeHandler } from '@modelcontextprotocol/node';
import { McpServer, createMcpHandler } from '@modelcontextprotocol/server';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../../../e2e/kit/paths';
import { useProxy } from '../../../e2e/kit/servers/proxy';
import { skillDriver } from '../../../e2e/kit/skill-driver';
import { serveOnLoopback } from '../../../e2e/kit/temporary';
import { TEAM_TOOL_NAMES } from '../../protocol/team/skill';
import { nameTools } from './names';

/** A server of 2025 that exits at an opening that it does not know. `answer` is the source of a function of the call. */
function server(tools, answer = '({ name }) => said(name)', listChanged = false) {
  const source = `
    const tools = ${JSON.stringify(tools.map((tool) => (tool.name ? tool : { name: tool, inputSchema: { type: 'object' } })))};
    const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
    const said = (text) => ({ content: [{ type: 'text', text }] });
    let lists = 0;
    const methods = {
      initialize: () => ({ protocolVersion: '2025-06-18', capabilities: { tools: { listChanged: ${listChanged} } }, serverInfo: { name: 's', version: '1' } }),
      'tools/list': () => (lists++, { tools }),
      'tools/call': ${answer},
    };
    require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
      const { id, method, params } = JSON.parse(line);
      if (id !== undefined) send({ id, result: methods[method](params) });
    });`;
  return { command: process.execPath, args: ['-e', source] };
}

const namesOf = ({ skills }) => skills.map(({ name }) => name);

test('every tool has a name of its own, and a call by that name reaches it', async () => {
  const { setup, list, run } = skillDriver();
  const offered = {
    a: [
      'get',
      'Get',
      'get-it',
      'get_it',
      'x/y',
      'x y',
      'x_y',
      '检索',
      '删除',
      'both',
      'b.own',
      'b',
      'write_file',
      'handoff',
      'b.c',
    ],
    b: ['both', 'own'],
    'a.b': ['c', 'both'],
  };
  for (const [name, tools] of Object.entries(offered))
    setup.mcp_servers[name] = server(tools, `({ name }) => said('${name} ' + name)`);
  const names = namesOf(await list(Object.keys(offered)));
  const reached = await Promise.all(names.map((name) => run(name)));
  expect(reached).toEqual(
    Object.entries(offered).flatMap(([name, tools]) => tools.map((tool) => `${name} ${tool}`)),
  );
  expect(names).toEqual(
    expect.arrayContaining(['get', 'Get', '检索', 'a.x_y', 'a.both', 'b.both', 'a.write_file', 'a.handoff']),
  );
  expect((await list(['both'])).faults[0].problem.message).toContain('a.both, b.both, a.b.both');
  expect(namesOf(await list(['b']))).toEqual(['b.both', 'own']);
});

test('whatever the tools are called, each name is unique, and means the same tool when it is asked for', () => {
  const word = fc.string({ unit: fc.constantFrom('a', 'A', '.', '_', '/', 'answer'), maxLength: 3 });
  const offers = fc.uniqueArray(fc.record({ server: word, name: word }), {
    selector: (tool) => JSON.stringify(tool),
  });
  fc.assert(
    fc.property(offers, fc.array(word), (tools, taken) => {
      const named = (wanted) =>
        nameTools(
          tools,
          tools.map((tool) => tool.server),
          wanted,
          new Set(taken),
        );
      const names = named([]);
      expect(new Set(names).size).toBe(tools.length);
      expect(names.filter((name) => [...taken, ...TEAM_TOOL_NAMES].includes(name))).toEqual([]);
      names.forEach((name, index) => expect(named([name]).indexOf(name)).toBe(index));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a schema reaches the catalog as it was given', async () => {
  const { setup, list } = skillDriver();
  const inputSchema = {
    type: 'object',
    properties: { any: true, none: false, one: { $ref: '#/$defs/one' } },
    $defs: { one: { type: ['string', 'null'] } },
    oneOf: [{ required: ['any'] }],
  };
  setup.mcp_servers = { s: server([{ name: 'odd', inputSchema }]) };
  expect(await list(['s'])).toMatchObject({ skills: [{ parameters: inputSchema }], faults: [] });
});

test('structured data reaches the model once', async () => {
  const { setup, run } = skillDriver();
  setup.mcp_servers = { s: server(['reply'], '(call) => call.arguments') };
  const reply = (texts, structuredContent, isError?) =>
    run('reply', { content: texts.map((text) => ({ type: 'text', text })), structuredContent, isError });
  expect(await reply(['Found two.'], { ids: [1, 2] })).toBe('Found two.\n{"ids":[1,2]}');
  expect(await reply([], { ids: [], more: null })).toEqual({ ids: [], more: null });
  expect(await reply([], { ids: [] })).toEqual({ ids: [] });
  expect(await reply(['Found:', '{ "id": 1 }'], { id: 1 })).toBe('Found:\n{ "id": 1 }');
  expect(await reply(['1', '2'], { result: [1, 2] })).toBe('1\n2');
  expect(await reply(['a text'], { content: 'a text' })).toBe('a text');
  await expect(reply(['No.'], { field: 'owner' }, true)).rejects.toThrow('No.\n{"field":"owner"}');
  const content = [{ type: 'image', mimeType: 'image/png', data: 'AAAA' }];
  expect(await run('reply', { content, structuredContent: { content } })).toBe(
    '[A picture. It was not read. It is damaged, or is no picture.]',
  );
});

const CHANGE = `tools.push({ name: 'new', inputSchema: { type: 'object' } })`;

test.each([
  ['tells of it first', `${CHANGE}, send({ method: 'notifications/tools/list_changed' })`, false],
  ['has not told of it yet', CHANGE, true],
])('a tool that a call adds is in the next list, where the server %s', async (_, change, listChanged) => {
  const { setup, list, run } = skillDriver();
  setup.mcp_servers = {
    s: server(['add'], `({ name }) => (name === 'add' && (${change}), said('lists: ' + lists))`, listChanged),
  };
  expect(namesOf(await list(['s']))).toEqual(['add']);
  await list(['s']);
  await run('add');
  expect(namesOf(await list(['s']))).toEqual(['add', 'new']);
  await list(['s']);
  expect(await run('new')).toBe('lists: 2');
});

async function modernOverHttp(names: string[], onCall = async () => {}) {
  const handler = createMcpHandler(
    () => {
      const made = new McpServer({ name: 'modern', version: '1' });
      for (const name of names)
        made.registerTool(
          name,
          {},
          async () => (await onCall(), { content: [{ type: 'text', text: `ran ${name}` }] }),
        );
      return made;
    },
    { legacy: 'reject' },
  );
  onTestFinished(() => handler.close());
  return serveOnLoopback(toNodeHandler(handler));
}

test('an HTTP server that speaks only the revision of 2026 serves calls side by side, and its changes are seen', async () => {
  const { setup, list, run } = skillDriver();
  const [names, waiting] = [['one'], []];
  const url = await modernOverHttp(names, () => new Promise((resolve) => waiting.push(resolve)));
  setup.mcp_servers = { modern: { url } };
  const first = run('one');
  await expect.poll(() => waiting.length).toBe(1);
  names.push('two');
  expect(namesOf(await list(['modern']))).toEqual(['one', 'two']);
  const second = run('two');
  await expect.poll(() => waiting.length).toBe(2);
  for (const release of waiting) release();
  expect(await Promise.all([first, second])).toEqual(['ran one', 'ran two']);
});

test('a stdio server that speaks only the revision of 2026 works', async () => {
  const { setup, run } = skillDriver();
  const source = `import { McpServer } from '@modelcontextprotocol/server';
    import { serveStdio } from '@modelcontextprotocol/server/stdio';
    serveStdio(() => {
      const made = new McpServer({ name: 'modern', version: '1' });
      made.registerTool('one', {}, () => ({ content: [{ type: 'text', text: 'ran' }] }));
      return made;
    }, { legacy: 'reject' });`;
  setup.mcp_servers = {
    modern: { command: process.execPath, args: ['--input-type=module', '-e', source], cwd: ROOT },
  };
  expect(await run('one')).toBe('ran');
});

test('a server elsewhere is reached through the proxy, and one on this machine directly', async () => {
  const { setup, run } = skillDriver();
  const url = await modernOverHttp(['one']);
  const asked = await useProxy(url);
  setup.mcp_servers = { near: { url } };
  expect([await run('one'), asked]).toEqual(['ran one', []]);
  setup.mcp_servers = { far: { url: 'http://mcp.invalid/' } };
  expect(await run('one')).toBe('ran one');
  expect(asked).toContain('POST http://mcp.invalid/');
});

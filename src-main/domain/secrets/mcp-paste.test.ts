import fc from 'fast-check';
import { expect, test } from 'vitest';
import { McpServer } from '../../protocol/team/team';
import { parseMcpPaste, separateSecrets } from './mcp-paste';

const files = { command: 'npx', args: ['-y', 'files'], env: { PORT: '1' } };
const entry = `"files": ${JSON.stringify(files)}`;

test.each([
  `{"mcpServers": {${entry}}}`,
  `{"servers": {${entry}}, "inputs": []}`,
  `{"editor.fontSize": 12, "mcp": {"servers": {${entry}}}}`,
  `{${entry}}`,
  `${entry},`,
  `"mcpServers": {${entry}}`,
  `\uFEFF\`\`\`json\r\n{ // mine\r\n"mcpServers": {${entry},}}\r\n\`\`\`\r\n`,
  `{"name": "files", "type": "stdio", "command": "npx", "args": ["-y", "files"], "env": {"PORT": 1}}`,
  `{"mcp": {"files": {"type": "local", "command": ["npx", "-y", "files"], "environment": {"PORT": "1"}}}}`,
  `{${entry}, "off": {"command": "x", "disabled": true}}`,
])('reads %j', (text) => {
  expect(parseMcpPaste(text)).toEqual({ ok: true, value: { files } });
});

test.each(['url', 'serverUrl', 'httpUrl'])('reads an address under %s', (key) => {
  const server = { url: 'https://example.com/mcp', headers: { a: '${secret:A}' } };
  const text = JSON.stringify({ mcpServers: { web: { [key]: server.url, headers: server.headers } } });
  expect(parseMcpPaste(text)).toEqual({ ok: true, value: { web: server } });
});

test.each(
  [
    ['', 'Paste'],
    ['{\n"a": {\n"command" "x"}}', 'colon expected in line 3'],
    ['[]', 'No server'],
    ['{"mcpServers": {}}', 'No enabled server'],
    ['{"a": {"command": ""}}', 'command: Must name a program'],
    ['{"a": {"command": null}}', 'command: Must name a program'],
    ['{"a": {"args": []}}', '"a" needs a "command" or a "url"'],
    ['{"a": {"command": "x", "args": "-y"}}', '"a" is not valid. args'],
    ['{"a": {"url": "example.com"}}', 'http://'],
    ['{"a": {"type": "sse", "url": "https://example.com/sse"}}', 'SSE'],
    [' '.repeat(100_001), 'more than'],
  ].map(([text, cause]) => ({ text, cause })),
)('refuses, with $cause', ({ text, cause }) => {
  expect(parseMcpPaste(text)).toMatchObject({ problem: { message: expect.stringContaining(cause) } });
});

test("another client's variables become references", () => {
  expect(parseMcpPaste('{"a": {"command": "x", "env": {"KEY": "${MY_KEY}"}}}')).toMatchObject({
    value: { a: { env: { KEY: '${env:MY_KEY}' } } },
  });
});

test('any text gives valid servers or a problem', () => {
  const key = fc.constantFrom('mcpServers', 'command', 'args', 'url', 'env', 'a');
  const { tree } = fc.letrec((tie) => ({
    tree: fc.oneof({ maxDepth: 3 }, fc.jsonValue({ maxDepth: 1 }), fc.dictionary(key, tie('tree'))),
  }));
  fc.assert(
    fc.property(
      fc.oneof(
        fc.string(),
        tree.map((value) => JSON.stringify(value)),
      ),
      (text) => {
        const result = parseMcpPaste(text);
        if (result.ok) for (const server of Object.values(result.value)) McpServer.parse(server);
        else expect(result.problem.code).toBe('bad_input');
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});

test('keys leave a pasted server under names that are free, and references stay', () => {
  const { servers, secrets } = separateSecrets(
    {
      github: { command: 'gh', args: ['--api-key', 'one'], env: { GITHUB_TOKEN: 'two', MODE: 'fast' } },
      '1st tracker': {
        url: 'https://me:three@example.com/mcp',
        headers: { Authorization: 'Bearer four', Cookie: '${env:COOKIE}' },
      },
    },
    ['GITHUB_TOKEN'],
  );
  expect(servers).toEqual({
    github: {
      command: 'gh',
      args: ['--api-key', '${secret:GITHUB_API_KEY}'],
      env: { GITHUB_TOKEN: '${secret:GITHUB_TOKEN_2}', MODE: 'fast' },
    },
    '1st tracker': {
      url: 'https://me:${secret:_1ST_TRACKER_PASSWORD}@example.com/mcp',
      headers: { Authorization: 'Bearer ${secret:_1ST_TRACKER_AUTHORIZATION}', Cookie: '${env:COOKIE}' },
    },
  });
  expect([...secrets.values()]).toEqual(['one', 'two', 'three', 'four']);
});

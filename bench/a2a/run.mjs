// Runs the MUST level of the A2A conformance kit against a team that the built CLI publishes.
// Usage: node bench/a2a/run.mjs KIT_FOLDER PYTHON
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';

const [kit, python = 'python3', ...rest] = process.argv.slice(2);
if (!kit) throw new Error('Name the folder of a2a-tck, and the Python in which it is installed.');
const here = import.meta.dirname;
const [cli, team] = [join(here, '../../out/main/cli.js'), join(here, 'kit.team.yaml')];
const env = { ...process.env, MUSTER_HOME: mkdtempSync(join(tmpdir(), 'muster-tck-')) };
const key = execFileSync(process.execPath, [cli, 'a2a', 'add-key', team, 'kit'], {
  env,
  encoding: 'utf8',
}).trim();

/** @returns {Promise<[import('node:http').Server, number]>} */
async function listening(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return [server, server.address().port];
}

/** An agent does not see a message's id, by which the kit names its scenario. */
function withScenario(body) {
  try {
    const json = JSON.parse(body);
    const { messageId, parts } = json.params?.message ?? json.message;
    if (parts[0].text) parts[0].text += ` ${messageId}`;
    return JSON.stringify(json);
  } catch {
    return body;
  }
}

// The kit has no way to send a key, so this adds it. Responses pass through unchanged.
const [proxy, proxyPort] = await listening(
  createServer(async (incoming, response) => {
    const { method, url: path } = incoming;
    const { 'content-length': _, ...given } = incoming.headers;
    const headers = { ...given, authorization: `Bearer ${key}` };
    const onward = request({ host: '127.0.0.1', port, method, path, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    response.on('close', () => onward.destroy());
    onward.on('error', () => response.destroy()).end(withScenario(await text(incoming)));
  }),
);
const [spare, port] = await listening(createServer());
await once(spare.close(), 'close');

const url = `http://127.0.0.1:${proxyPort}`;
const server = spawn(process.execPath, [cli, 'a2a', 'publish', team, '--port', String(port), '--url', url], {
  env,
  stdio: ['ignore', 'pipe', 'ignore'],
});
try {
  await Promise.race([once(server.stdout, 'data'), once(server, 'exit')]);
  const options = ['--sut-host', url, '--level', 'must', '--transport', 'jsonrpc,http_json', ...rest];
  [process.exitCode] = await once(
    spawn(python, ['run_tck.py', ...options], { cwd: kit, stdio: 'inherit' }),
    'exit',
  );
} finally {
  if (server.kill()) await once(server, 'exit');
  proxy.close().closeAllConnections();
  rmSync(env.MUSTER_HOME, { recursive: true, force: true });
}

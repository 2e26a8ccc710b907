import { once } from 'node:events';
import { type IncomingMessage, get } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MAX } from '../../src-main/protocol/limits';
import { cliDriver } from '../kit/cli-driver';
import { ADDRESS, type Server, connect, openSocket, serve } from '../kit/clients/web';
import { ROOT } from '../kit/paths';
import { needs } from '../kit/system';

/** Sends the path and headers exactly as given, which `fetch` does not. */
async function statusOf({ url }: Server, path: string, headers: Record<string, string>) {
  const [response] = await once(get({ host: url.hostname, port: url.port, path, headers }), 'response');
  return (response as IncomingMessage).resume().statusCode;
}

test('the token becomes a cookie, which opens the page and the API', async () => {
  const cli = cliDriver();
  const server = await serve(cli);
  const { url, welcome, cookie } = server;
  expect([welcome.status, welcome.headers.get('location')]).toEqual([303, '/']);
  expect(welcome.headers.get('set-cookie')).toMatch(
    new RegExp(`^muster_${url.port}=.+; HttpOnly; SameSite=Strict$`),
  );

  const page = await fetch(url.origin, { headers: { cookie } });
  expect(page.headers.get('content-security-policy')).toContain("default-src 'none'; script-src 'self';");
  const script = /<script[^>]* src="([^"]+)"/.exec(await page.text())![1];
  expect((await fetch(new URL(script, url), { headers: { cookie } })).headers.get('content-type')).toContain(
    'javascript',
  );

  const api = await connect(server);
  expect(await api.call('app.info', {})).toMatchObject({ home: cli.home });
  expect(await api.invoke('run.get', { run_id: 7 })).toMatchObject({
    ok: false,
    problem: { code: 'bad_input' },
  });
  expect(await api.invoke('constructor', {})).toMatchObject({ ok: false });

  needs('signals');
  server.child.kill('SIGINT');
  expect(await server.ended).toMatchObject({ code: 0, stdout: `${url}\n` });
});

test('nothing is served without the token, to another host name or to another page', async () => {
  const cli = cliDriver();
  const [server, other] = await Promise.all([serve(cli), serve(cli)]);
  const { cookie, url } = server;

  expect(await statusOf(server, '/', {})).toBe(401);
  expect(await statusOf(server, `/${other.url.search}`, {})).toBe(401);
  expect(await statusOf(server, '/', { cookie: other.cookie })).toBe(401);
  expect(await statusOf(server, '/', { cookie: `${other.cookie}; ${cookie}` })).toBe(200);
  expect(await statusOf(server, `/${url.search}`, { host: `site.example:${url.port}` })).toBe(403);
  expect(await statusOf(server, '/', { cookie, origin: other.url.origin })).toBe(403);
  for (const path of ['/../main/cli.js', '/%2e%2e/main/cli.js', '/..%2fmain%2fcli.js', '/%', '/%00']) {
    expect([path, await statusOf(server, path, { cookie })]).toEqual([path, 404]);
  }
  expect(await statusOf(server, '/', { cookie, range: 'bytes=9-1' })).toBe(200);

  await expect(openSocket(server, { origin: url.origin })).rejects.toThrow('401');
  await expect(openSocket(server, { cookie })).rejects.toThrow('403');
  await expect(openSocket(server, { cookie, origin: other.url.origin })).rejects.toThrow('403');
  await expect(
    openSocket(server, { cookie, origin: 'http://site.example', host: 'site.example' }),
  ).rejects.toThrow('403');
});

test('a malformed or oversized message closes its own socket and no other', async () => {
  const server = await serve(cliDriver());
  const api = await connect(server);
  for (const [message, code] of [
    ['{', 1008],
    ['{"name":1}', 1008],
    ['x'.repeat(MAX.frameBytes + 1), 1009],
  ] as const) {
    const socket = await openSocket(server);
    socket.send(message);
    expect(await new Promise((resolve) => socket.once('close', resolve))).toBe(code);
  }
  expect(await api.call('run.list', {})).toEqual([]);
});

test('a port that is taken is named', async () => {
  const cli = cliDriver();
  const { port } = (await serve(cli)).url;
  expect(await cli.muster('serve', '--port', port)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`port ${port}`),
  });
});

test('npm start says in a line that the window cannot open, and serves the UI', async () => {
  const cli = cliDriver();
  const noWindow = { DISPLAY: '', WAYLAND_DISPLAY: '', ELECTRON_OVERRIDE_DIST_PATH: cli.folder };
  const { shows, output, child, ended } = cli.launch(
    process.execPath,
    [join(ROOT, 'scripts', 'start.mjs')],
    noWindow,
  );

  expect((await fetch(await shows('stdout', ADDRESS), { redirect: 'manual' })).status).toBe(303);
  expect(output.stderr).toMatch(/^The window cannot open \(.+\), so Muster runs in your browser\.\n/);
  child.kill();
  expect((await ended).code).toBe(0);
});

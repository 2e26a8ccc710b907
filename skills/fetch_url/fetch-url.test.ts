import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { skillDriver } from '../../e2e/kit/skill-driver';
import { serveOnLoopback } from '../../e2e/kit/temporary';
import { isAllowed, isPublic } from './guard';

test('the guard tells public addresses from all others', () => {
  const closed =
    `127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 255.255.255.255
    :: ::1 fe80::1 fc00::1 fec0::1 ff02::1 2002:7f00:1:: nonsense`.split(/\s+/);
  expect(closed.filter(isPublic)).toEqual([]);
  expect(['93.184.216.34', '172.32.0.1', '2606:4700::1'].every(isPublic)).toBe(true);
});

test('an IPv4 address is judged the same inside an IPv6 one', () => {
  fc.assert(
    fc.property(fc.ipV4(), (address) => {
      for (const prefix of ['::ffff:', '64:ff9b::'])
        expect(isPublic(prefix + address)).toBe(isPublic(address));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('an allowed host covers only itself', () => {
  const allowed = (url) => isAllowed(new URL(url), 'Wiki.lan, localhost:80');
  expect(['https://wiki.lan:8/a', 'http://localhost'].map(allowed)).toEqual([true, true]);
  expect(['http://x.wiki.lan', 'http://localhost:81', 'http://wiki.lan@other'].some(allowed)).toBe(false);
});

test('a private address gets no request, by number, by name or after a redirect', async () => {
  let requests = 0;
  const inner = await serveOnLoopback((_, response) => response.end(`request ${++requests}`));
  const outer = await serveOnLoopback((request, response) =>
    response.writeHead(302, { location: decodeURIComponent(request.url.slice(1)) }).end(),
  );
  const { run, setup } = skillDriver();
  setup.settings = { fetch_url: { allowed_hosts: new URL(outer).host } };
  for (const host of ['127.0.0.1', 'localhost', '2130706433', '[::ffff:127.0.0.1]']) {
    const url = inner.replace('127.0.0.1', host);
    await expect(run('fetch_url', { url })).rejects.toThrow('private or local');
    await expect(run('fetch_url', { url: `${outer}/${encodeURIComponent(url)}` })).rejects.toThrow(
      'private or local',
    );
  }
  await expect(run('fetch_url', { url: `${outer}/${encodeURIComponent('file:///a')}` })).rejects.toThrow(
    'Only http',
  );
  setup.settings = { fetch_url: { allow_private: true } };
  expect(await run('fetch_url', { url: `${outer}/${encodeURIComponent(inner)}` })).toBe(
    `Source: ${inner}/\n\nrequest 1`,
  );
});

test('only_allowed_hosts refuses every other host, after a redirect too', async () => {
  const other = await serveOnLoopback((_, response) => response.end('other'));
  const own = await serveOnLoopback(({ url }, response) =>
    url === '/away' ? response.writeHead(302, { location: other }).end() : response.end('own'),
  );
  const { run, setup } = skillDriver();
  setup.settings = {
    fetch_url: { allowed_hosts: new URL(own).host, only_allowed_hosts: true, allow_private: true },
  };
  expect(await run('fetch_url', { url: own })).toContain('own');
  for (const url of [other, `${own}/away`])
    await expect(run('fetch_url', { url })).rejects.toThrow('Only these hosts');
});

test('a page comes as readable text, within limits', async () => {
  const base = await serveOnLoopback(({ url }, response) => {
    if (url === '/page')
      response
        .writeHead(200, { 'content-type': 'text/HTML; charset=utf-8' })
        .end(`<script>x</script><h1>Größe</h1><p>${'word '.repeat(2000)}end`);
    else if (url === '/packed')
      response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(Buffer.alloc(11 << 20, 'a')));
    else if (url === '/round') response.writeHead(301, { location: '/round' }).end();
    else if (url === '/slow') response.write('and then nothing');
    else response.writeHead(404).end();
  });
  const { run, setup } = skillDriver();
  setup.settings = { fetch_url: { allow_private: true } };
  const get = (path, page?) => run('fetch_url', { url: base + path, page });
  expect(await get('/page')).toMatch(/\n\n# Größe\n\nword .*Page 1 of 2/s);
  expect(await get('/page', 2)).toContain('word end');
  for (const [path, cause] of Object.entries({
    '/packed': 'larger than 10 MiB',
    '/round': 'redirects more',
    '/gone': '404',
  }))
    await expect(get(path)).rejects.toThrow(cause);
  setup.settings.fetch_url.timeout_seconds = 0.2;
  await expect(get('/slow')).rejects.toThrow('more than 0.2 seconds');
});

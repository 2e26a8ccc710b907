import { expect, test, vi } from 'vitest';
import { useProxy } from '../../e2e/kit/servers/proxy';
import { serveOnLoopback } from '../../e2e/kit/temporary';
import { download } from './download';

// The name server is scripted: it knows one name, which is this machine's.
vi.mock('node:dns/promises', () => ({
  lookup: async (name) =>
    name === 'inner.invalid' ? [{ address: '127.0.0.1' }] : Promise.reject(new Error('ENOTFOUND')),
}));
vi.mock('node:dns', () => ({
  lookup: (_name, _options, answer) => answer(null, [{ address: '127.0.0.1', family: 4 }]),
}));

test('pages come through the proxy, and private addresses are still refused', async () => {
  const site = await serveOnLoopback(({ url }, response) =>
    url === '/in'
      ? response.writeHead(302, { location: 'http://inner.invalid/' }).end()
      : response.end('page'),
  );
  const asked = await useProxy(site);
  const get = async (url, hosts = '') =>
    String(
      (await download(new URL(url), { userAgent: 'test', hosts, only: false }, new AbortController().signal))
        .bytes,
    );
  const refused = (url) =>
    expect(get(url).catch((error) => (error.cause ?? error).message)).resolves.toContain('private or local');

  expect(await get('http://site.invalid/')).toBe('page');
  expect(await get(site, '*')).toBe('page');
  const { port } = new URL(site);
  for (const url of [site, 'http://site.invalid/in', `http://wiki.lan:${port}`]) await refused(url);
  vi.stubEnv('no_proxy', 'direct.invalid');
  await refused(`http://direct.invalid:${port}`);
  expect(asked).toEqual(['GET http://site.invalid/', 'GET http://site.invalid/in']);
});

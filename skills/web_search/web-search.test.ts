import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { serveOnLoopback, skillBench } from '../../e2e/support/skill-bench';

const query = 'tea & "cake"';
const hit = { title: 'Green tea', url: 'https://example.com/tea', snippet: 'Tea & more' };
const results = [{ title: hit.title, url: hit.url, content: hit.snippet }];
const marked = '<b>Tea</b> &amp; more';

test.each([
  [
    'wikipedia',
    { query: { search: [{ title: hit.title, snippet: marked }] } },
    { path: '/w/api.php', fields: { srsearch: query, srlimit: '5' } },
  ],
  ['searxng', { results }, { path: '/search', fields: { q: query, format: 'json' } }],
  ['tavily', { results }, { path: '/search', fields: { query }, headers: { authorization: 'Bearer k' } }],
  [
    'serper',
    { organic: [{ ...hit, link: hit.url }] },
    { path: '/search', fields: { q: query }, headers: { 'x-api-key': 'k' } },
  ],
  [
    'brave',
    { web: { results: [{ ...hit, description: marked }] } },
    { path: '/res/v1/web/search', fields: { q: query }, headers: { 'x-subscription-token': 'k' } },
  ],
])('%s is asked in its own way, and its results carry their sources', async (provider, answer, expected) => {
  let seen;
  const base = await serveOnLoopback(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://x');
    const fields =
      request.method === 'POST' ? JSON.parse(await text(request)) : Object.fromEntries(searchParams);
    seen = { path: pathname, fields, headers: request.headers };
    response.end(JSON.stringify(answer));
  });
  const { run, setup } = skillBench();
  const isDefault = provider === 'wikipedia';
  setup.settings = { web_search: { base_url: `${base}/`, ...(!isDefault && { provider, api_key: 'k' }) } };
  expect(await run('web_search', { query })).toEqual({
    provider,
    results: [{ ...hit, url: isDefault ? `${base}/wiki/Green_tea` : hit.url }],
  });
  expect(seen).toMatchObject(expected);
});

test('what is wrong with the settings is named, and a key follows no redirect', async () => {
  const paths = [];
  const base = await serveOnLoopback(({ url }, response) => {
    paths.push(url);
    response.writeHead(Number(url.split('/')[1]), { location: '/200/elsewhere' }).end('<html>');
  });
  const { run, setup } = skillBench();
  const tavily = (status, api_key = 'k') => ({ provider: 'tavily', base_url: `${base}/${status}`, api_key });
  for (const [settings, cause] of [
    [{ provider: 'searxng' }, 'base_url'],
    [{ provider: 'bing' }, 'wikipedia'],
    [tavily(200, ''), 'needs a key'],
    [tavily(401), 'Check api_key'],
    [tavily(200), 'did not answer as tavily does'],
    [tavily(307), 'redirect'],
  ]) {
    setup.settings = { web_search: settings };
    await expect(run('web_search', { query })).rejects.toThrow(cause);
  }
  expect(paths).toEqual(['/401/search', '/200/search', '/307/search']);
});

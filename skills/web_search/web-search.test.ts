import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { useProxy } from '../../e2e/kit/servers/proxy';
import { skillDriver } from '../../e2e/kit/skill-driver';
import { serveOnLoopback } from '../../e2e/kit/temporary';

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
  const { run, setup } = skillDriver();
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
  const { run, setup } = skillDriver();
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

const FOUND = { query: { search: [{ title: 'Tea', snippet: 'A drink' }] } };

/** A Wikipedia that gives these replies in turn, each a status, its headers and a body. */
async function wikipedia(...replies) {
  const requests = [];
  const base_url = await serveOnLoopback(({ url, headers }, response) => {
    const srsearch = new URL(url, 'http://x').searchParams.get('srsearch');
    requests.push({ srsearch, agent: headers['user-agent'] });
    const [status, more, body] =
      [...srsearch].length > 300
        ? [200, {}, { error: { code: 'cirrussearch-query-too-long' } }]
        : (replies.shift() ?? [200, {}, FOUND]);
    response.writeHead(status, more).end(JSON.stringify(body));
  });
  const { run, setup } = skillDriver();
  setup.settings = { web_search: { base_url } };
  return {
    base_url,
    requests,
    settings: setup.settings.web_search,
    search: (words = 'tea') => run('web_search', { query: words }),
  };
}

test('a busy Wikipedia is asked again, unless it says to wait for long', async () => {
  const now = { 'retry-after': '0' };
  const { search, requests } = await wikipedia(
    [429, { 'retry-after': '600' }],
    [429, now],
    [200, now, { error: { code: 'ratelimited' } }],
    [503, { 'retry-after': new Date(0).toUTCString() }],
  );
  await expect(search()).rejects.toThrow(/too many requests.*contact.*in 600 seconds/);
  expect([(await search()).results.length, requests.length]).toEqual([1, 5]);
});

test('an error under status 200 is an error, in Wikipedia’s words', async () => {
  const { search } = await wikipedia([
    200,
    {},
    { error: { code: 'search-text-disabled', info: 'Text search is disabled.' } },
  ]);
  await expect(search()).rejects.toThrow('Text search is disabled.');
});

test('a query is cut to what Wikipedia takes, and the model is told', async () => {
  const { search, requests } = await wikipedia();
  for (const long of ['oolong '.repeat(100), '🍵'.repeat(400)])
    expect((await search(long)).note).toContain('300');
  expect(requests.map(({ srsearch }) => srsearch)).toEqual(['oolong '.repeat(43).trim(), '🍵'.repeat(300)]);
});

test('the contact that the user gives is in the User-Agent', async () => {
  const { search, requests, settings } = await wikipedia();
  settings.contact = 'me@example.com\n';
  await search();
  expect(requests[0].agent).toBe('Muster/1 (me@example.com)');
});

test('a search goes through the proxy, with its password, unless the service is nearby', async () => {
  const { search, base_url, settings } = await wikipedia();
  const asked = await useProxy(base_url);
  await search();
  settings.base_url = 'http://wiki.invalid';
  expect((await search()).results[0].url).toBe('http://wiki.invalid/wiki/Tea');
  settings.base_url = 'https://wiki.invalid';
  await expect(search()).rejects.toThrow('403');
  expect(asked).toEqual([
    expect.stringContaining('GET http://wiki.invalid/w/api.php'),
    'CONNECT wiki.invalid:443',
  ]);
});

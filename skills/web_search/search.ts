import type { LocalContext } from 'muster/skill';
import { fetch } from 'undici';
import { htmlToText } from '../shared/documents';
import { USER_AGENT, readBody, withinSeconds } from '../shared/http';
import { type Hit, PROVIDERS } from './providers';

const SECONDS = 30;
const MAX_MIB = 5;
const MAX_RESULTS = 20;
const SNIPPET_CHARS = 500;

export async function search(query: string, { settings, signal }: LocalContext): Promise<Hit[]> {
  const name = String(settings.provider);
  const provider = PROVIDERS[name];
  const base = String(settings.base_url ?? provider?.base ?? '')
    .trim()
    .replace(/(\/search)?\/*$/, '');
  const key = String(settings.api_key ?? '').trim();
  if (!provider || !/^https?:\/\//i.test(base)) {
    throw new Error(`${name} needs the setting base_url of web_search, beginning with http:// or https://.`);
  }
  if (provider.needsKey && !/^[!-~]+$/.test(key))
    throw new Error(`${name} needs a key in the setting api_key of web_search.`);
  const count = Math.min(MAX_RESULTS, Math.max(1, Math.floor(Number(settings.max_results))));
  const { path, query: parameters, body, headers } = provider.request({ query, count, key });

  const answer = await withinSeconds(SECONDS, signal, `The search on ${name} failed.`, async (limited) => {
    const response = await fetch(`${base}${path}${parameters ? `?${new URLSearchParams(parameters)}` : ''}`, {
      method: body ? 'POST' : 'GET',
      body: JSON.stringify(body),
      headers: {
        'user-agent': USER_AGENT,
        accept: 'application/json',
        ...(body && { 'content-type': 'application/json' }),
        ...headers,
      },
      // A redirect would carry the key to another host.
      redirect: provider.needsKey ? 'error' : 'follow',
      signal: limited,
    });
    const bytes = await readBody(response.body, MAX_MIB);
    if (response.ok) return bytes.toString();
    const refused = response.status === 401 || response.status === 403;
    const advice = provider.needsKey
      ? ' Check api_key.'
      : name === 'searxng'
        ? ' Its settings must allow the json format.'
        : '';
    throw new Error(`It answered ${response.status} ${response.statusText}.${refused ? advice : ''}`);
  });

  let hits: Hit[];
  try {
    hits = provider.hits(JSON.parse(answer), base).slice(0, count);
  } catch {
    throw new Error(`${base} did not answer as ${name} does. Check the settings provider and base_url.`);
  }
  const plain = async (text: string): Promise<string> =>
    (provider.html ? await htmlToText(text) : text).slice(0, SNIPPET_CHARS);
  return Promise.all(
    hits.map(async ({ title, url, snippet }) => ({
      title: await plain(title),
      url,
      snippet: await plain(snippet),
    })),
  );
}

import type { LocalContext } from 'muster/skill';
import { fetch } from 'undici';
import { Busy, isBusy, retryWhileBusy } from '../shared/busy';
import { readBody, userAgent, withinSeconds } from '../shared/http';
import { dispatcherFor } from '../shared/proxy';
import { type Hit, PROVIDERS } from './providers';
import { serviceOf } from './service';

const SECONDS = 30;
const MAX_MIB = 5;
const MAX_RESULTS = 20;
const SNIPPET_CHARS = 500;

/** Cut after a whole word, where the text has words. */
function shortened(query: string, most = Infinity): string {
  const chars = Array.from(query);
  if (chars.length <= most) return query;
  const words = chars
    .slice(0, most + 1)
    .join('')
    .replace(/\s+\S*$/, '');
  return Array.from(words).slice(0, most).join('');
}

function parsed(bytes: Buffer): unknown {
  try {
    return JSON.parse(bytes.toString());
  } catch {
    return undefined;
  }
}

export async function search(
  asked: string,
  { settings, signal }: LocalContext,
): Promise<{ results: Hit[]; note?: string }> {
  const name = String(settings.provider);
  const provider = PROVIDERS[name];
  const base = serviceOf(settings);
  const key = String(settings.api_key ?? '').trim();
  if (!provider || !base) {
    throw new Error(`${name} needs the setting base_url of web_search, beginning with http:// or https://.`);
  }
  if (provider.needsKey && !/^[!-~]+$/.test(key))
    throw new Error(`${name} needs a key in the setting api_key of web_search.`);
  const count = Math.min(MAX_RESULTS, Math.max(1, Math.floor(Number(settings.max_results))));
  const query = shortened(asked.trim(), provider.maxQueryChars);
  const { path, query: parameters, body, headers } = provider.request({ query, count, key });

  const dispatcher = dispatcherFor(new URL(base));
  const ask = async (limited: AbortSignal): Promise<unknown> => {
    const response = await fetch(`${base}${path}${parameters ? `?${new URLSearchParams(parameters)}` : ''}`, {
      method: body ? 'POST' : 'GET',
      body: JSON.stringify(body),
      headers: {
        'user-agent': userAgent(settings.contact),
        accept: 'application/json',
        ...(body && { 'content-type': 'application/json' }),
        ...headers,
      },
      // A redirect would carry the key to another host.
      redirect: provider.needsKey ? 'error' : 'follow',
      signal: limited,
      dispatcher,
    });
    const answer = parsed(await readBody(response.body, MAX_MIB));
    const retryAfter = response.headers.get('retry-after');
    const error = provider.errorIn?.(answer);
    if (error?.busy || isBusy(response.status, retryAfter)) {
      const mend =
        name === 'wikipedia' && !settings.contact
          ? " It allows more if the user sets web_search's contact."
          : '';
      throw new Busy(`It has had too many requests.${mend}`, retryAfter);
    }
    if (error) throw new Error(error.message.slice(0, SNIPPET_CHARS));
    if (response.ok) return answer;
    const refused = response.status === 401 || response.status === 403;
    const advice = provider.needsKey
      ? ' Check api_key.'
      : name === 'searxng'
        ? ' Its settings must allow the json format.'
        : '';
    throw new Error(`It answered ${response.status} ${response.statusText}.${refused ? advice : ''}`);
  };
  const answer = await retryWhileBusy(signal, () =>
    withinSeconds(SECONDS, signal, `The search on ${name} failed.`, ask),
  ).finally(() => dispatcher.destroy());

  let hits: Hit[];
  try {
    hits = provider.hits(answer, base).slice(0, count);
  } catch {
    throw new Error(`${base} did not answer as ${name} does. Check the settings provider and base_url.`);
  }
  const plain = async (text: string): Promise<string> =>
    (provider.html ? (await import('../../src-main/documents/readers/html')).htmlToText(text) : text).slice(
      0,
      SNIPPET_CHARS,
    );
  const results = await Promise.all(
    hits.map(async ({ title, url, snippet }) => ({
      title: await plain(title),
      url,
      snippet: await plain(snippet),
    })),
  );
  return query === asked.trim()
    ? { results }
    : { results, note: `The query was cut to ${provider.maxQueryChars} characters. Use a few keywords.` };
}

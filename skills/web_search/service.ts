import type { LocalContext } from 'muster/skill';

const ADDRESSES: Record<string, string> = {
  wikipedia: 'https://en.wikipedia.org',
  tavily: 'https://api.tavily.com',
  serper: 'https://google.serper.dev',
  brave: 'https://api.search.brave.com',
};

/** Where searches go. Undefined without a valid address, which a service that each user hosts must be given. */
export function serviceOf({ provider, base_url }: LocalContext['settings']): string | undefined {
  const base = String(base_url ?? ADDRESSES[String(provider)] ?? '')
    .trim()
    .replace(/(\/search)?\/*$/, '');
  return /^https?:\/\//i.test(base) && URL.canParse(base) ? base : undefined;
}

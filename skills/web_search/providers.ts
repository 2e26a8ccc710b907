import { z } from 'zod';

export interface Hit {
  title: string;
  url: string;
  snippet: string;
}

interface Search {
  query: string;
  count: number;
  key: string;
}

interface Provider {
  needsKey?: true;
  /** Its titles and snippets are HTML. */
  html?: true;
  /** A longer query is refused. */
  maxQueryChars?: number;
  /** For a service that reports errors under status 200. */
  errorIn?(answer: unknown): { message: string; busy: boolean } | undefined;
  request(search: Search): {
    path: string;
    query?: Record<string, string>;
    body?: object;
    headers?: Record<string, string>;
  };
  /** Throws if the answer is not of this service's form. */
  hits(answer: unknown, base: string): Hit[];
}

const text = z.string().catch('');
const WikiError = z.object({ error: z.object({ code: z.string(), info: text }) });
const Results = z.object({ results: z.array(z.object({ title: text, url: z.string(), content: text })) });
const fromResults = (answer: unknown): Hit[] =>
  Results.parse(answer).results.map(({ title, url, content }) => ({ title, url, snippet: content }));

export const PROVIDERS: Record<string, Provider> = {
  wikipedia: {
    html: true,
    maxQueryChars: 300,
    errorIn(answer) {
      const error = WikiError.safeParse(answer).data?.error;
      return (
        error && {
          message: error.info || error.code,
          busy: /^(ratelimited|maxlag)$|too-busy/.test(error.code),
        }
      );
    },
    request: ({ query, count }) => ({
      path: '/w/api.php',
      query: { action: 'query', list: 'search', format: 'json', srsearch: query, srlimit: String(count) },
    }),
    hits: (answer, base) =>
      z
        .object({ query: z.object({ search: z.array(z.object({ title: z.string(), snippet: text })) }) })
        .parse(answer)
        .query.search.map((hit) => ({
          ...hit,
          url: `${base}/wiki/${encodeURIComponent(hit.title.replaceAll(' ', '_'))}`,
        })),
  },
  searxng: {
    request: ({ query }) => ({ path: '/search', query: { q: query, format: 'json' } }),
    hits: fromResults,
  },
  tavily: {
    needsKey: true,
    request: ({ query, count, key }) => ({
      path: '/search',
      body: { query, max_results: count },
      headers: { authorization: `Bearer ${key}` },
    }),
    hits: fromResults,
  },
  serper: {
    needsKey: true,
    request: ({ query, count, key }) => ({
      path: '/search',
      body: { q: query, num: count },
      headers: { 'x-api-key': key },
    }),
    hits: (answer) =>
      z
        .object({ organic: z.array(z.object({ title: text, link: z.string(), snippet: text })) })
        .parse(answer)
        .organic.map(({ title, link, snippet }) => ({ title, url: link, snippet })),
  },
  brave: {
    needsKey: true,
    html: true,
    request: ({ query, count, key }) => ({
      path: '/res/v1/web/search',
      query: { q: query, count: String(count) },
      headers: { 'x-subscription-token': key },
    }),
    hits: (answer) =>
      z
        .object({
          web: z
            .object({ results: z.array(z.object({ title: text, url: z.string(), description: text })) })
            .optional(),
        })
        .parse(answer)
        .web?.results.map(({ title, url, description }) => ({ title, url, snippet: description })) ?? [],
  },
};

// Serves articles in the shapes of MediaWiki's search API and pages.
import type { Article, Fields } from '../item';

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[a-z\d]{4,}/g) ?? [];
const escape = (text: string): string => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

/** An article is found by a word of its title, or by two of its text. */
function search(articles: Article[], query: string): Article[] {
  const wanted = [...new Set(wordsOf(query))];
  const shared = (text: string): number => wanted.filter((word) => wordsOf(text).includes(word)).length;
  const score = ({ title, intro, body = '' }: Article): number =>
    5 * shared(title) + shared(`${intro} ${body}`);
  return articles.filter((article) => score(article) >= 2).sort((a, b) => score(b) - score(a));
}

export function answerApi(articles: Article[], parameters: URLSearchParams): Fields {
  const query = parameters.get('srsearch');
  if (!query) return { error: { code: 'missingparam', info: 'The "srsearch" parameter must be set.' } };
  const found = search(articles, query).map(({ title, intro }) => ({ ns: 0, title, snippet: escape(intro) }));
  return { batchcomplete: '', query: { searchinfo: { totalhits: found.length }, search: found } };
}

export function pageOf(articles: Article[], path: string): string | undefined {
  const article = articles.find(({ title }) => path.replaceAll('_', ' ') === `/wiki/${title}`);
  if (!article) return undefined;
  const { title, intro, body = '' } = article;
  return `<!doctype html><title>${title}</title><h1>${title}</h1><p>${escape(intro)}</p><p>${escape(body)}</p>`;
}

import MiniSearch from 'minisearch';
import { nameKey } from '../../../domain/names';
import { toProblem } from '../../../domain/problem';
import type { Money } from '../../../protocol/events/money';
import type { Capability, RegistryEntry, SearchQuery, SearchResult } from '../../../protocol/frames/registry';

export type Listing = Pick<RegistryEntry, 'agent_id' | 'name' | 'capabilities' | 'payment_address'> & {
  price?: Money;
};

/** Gives a unit vector for each text. */
export type Embed = (texts: string[]) => Promise<number[][]>;

const DEFAULT_LIMIT = 10;
const DEFAULT_THRESHOLD = 0.2;

const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' });
const FILLER = new Set(
  'a agent an and any are as at be by can do for from in is it me of on or some someone that the to who with'.split(
    ' ',
  ),
);

/** Splits by Unicode's rules, so that scripts without spaces have words too. */
function words(text: string): string[] {
  return [...segmenter.segment(text.normalize('NFKC').toLowerCase().replace(/[_.]/g, ' '))]
    .filter(({ isWordLike, segment }) => isWordLike && !FILLER.has(segment))
    .map(({ segment }) => segment.replace(/(?<=[a-z]{3})(ing|ions?|[eo]rs?|e[sd]?|s)$/, ''));
}

function textOf({ name, description }: Capability): string {
  return `${name.replaceAll('_', ' ')}: ${description}`;
}

function exactScores(query: string, listings: Listing[]): number[] {
  return listings.map(({ capabilities }) =>
    Number(capabilities.some(({ name }) => nameKey(name) === nameKey(query))),
  );
}

/** BM25 has no scale, so it is weighed against the best match and by the share of the query that was found. */
function lexicalScores(query: string, listings: Listing[]): number[] {
  const index = new MiniSearch({ fields: ['text'], tokenize: words });
  index.addAll(
    listings.map(({ name, capabilities }, id) => ({
      id,
      text: [name, ...capabilities.map(textOf)].join(' '),
    })),
  );
  const hits = index.search(query, {
    prefix: (term) => term.length > 3,
    fuzzy: (term) => (term.length > 5 ? 1 : false),
  });
  const scores = listings.map(() => 0);
  const wanted = new Set(words(query)).size;
  for (const { id, score, queryTerms } of hits) {
    scores[id as number] = (score / (hits[0]?.score ?? score)) * (0.5 + (0.5 * queryTerms.length) / wanted);
  }
  return scores;
}

async function semanticScores(query: string, listings: Listing[], embed: Embed): Promise<number[]> {
  const texts = listings.map(({ capabilities }) => capabilities.map(textOf));
  const [wanted = [], ...vectors] = await embed([query, ...texts.flat()]);
  const similarity = (vector: number[]): number =>
    vector.reduce((sum, part, at) => sum + part * (wanted[at] ?? 0), 0);
  return texts.map(({ length }) => Math.max(0, ...vectors.splice(0, length).map(similarity)));
}

async function score(
  query: string,
  listings: Listing[],
  embed?: Embed,
): Promise<Omit<SearchResult, 'agents'> & { scores: number[] }> {
  const exact = exactScores(query, listings);
  if (exact.includes(1)) return { method: 'exact', scores: exact };
  const lexical = lexicalScores(query, listings);
  let note: string | undefined;
  try {
    // A model may not know a name or a language, so words still count, for half.
    const semantic = embed && (await semanticScores(query, listings, embed));
    const scores = semantic?.map((near, at) => Math.max(near, (lexical[at] ?? 0) / 2));
    if (scores) return { method: 'semantic', scores };
  } catch (error) {
    note = `Matched by words, because the embedding model failed: ${toProblem(error).message}`;
  }
  return { method: 'lexical', note, scores: lexical };
}

export async function searchAgents(
  query: SearchQuery,
  listings: Listing[],
  embed?: Embed,
): Promise<SearchResult> {
  const { scores, ...how } = await score(query.capability_name, listings, embed);
  const threshold = query.similarity_threshold ?? DEFAULT_THRESHOLD;
  const agents = listings
    .map(({ agent_id, name, capabilities, price, payment_address }, at) => {
      const rounded = Math.round(Math.min(1, scores[at] ?? 0) * 1000) / 1000;
      return { agent_id, name, score: rounded, capabilities, price, payment_address };
    })
    .filter((found) => found.score > 0 && found.score >= threshold)
    .toSorted((a, b) => b.score - a.score)
    .slice(0, query.limit ?? DEFAULT_LIMIT);
  return { ...how, agents };
}

import { distance } from 'fastest-levenshtein';
import MiniSearch from 'minisearch';
import type { Document, Passage } from '../shared/passages';
import { impliedBy, termOf, termsOf, wordsOf } from './terms';

/** A section that answers, with the first line of each passage in it that does. */
export interface Place {
  path: string;
  heading: string;
  lines: number[];
  /** From 0 to 1, the best being 1. */
  score: number;
}

export interface Ranking {
  places: Place[];
  /** The question's words that no document has. */
  unknown_words: string[];
}

interface Entry {
  path: string;
  passage: Passage;
  /** The passage's words as they were indexed. */
  text: string;
  section: number;
  opensSection: boolean;
}

/** A word of the question. */
interface Word {
  word: string;
  term: string;
  sections: Set<number>;
  rarity: number;
}

/** What each sign adds to a passage's own BM25 score, which runs up to 1. */
const WEIGHT = {
  /** The BM25 score of the section around it. */
  section: 0.5,
  /** Its heading, or its row's first cell, names what is asked about and little else. */
  title: 0.6,
  /** Words stand side by side as they do in the question. */
  phrase: 0.3,
  /** A section's first passage tends to say what the others only add to. */
  opening: 0.12,
};
/** A row or item that begins with a link is most often an entry in a table of contents. */
const SIGNPOST = /^\s*([|*-]|\d+\.)\s*\[[^\]]*\]\(/;
const SIGNPOST_SHARE = 0.6;
/** A section must hold this share of the question's words, weighed by their rarity. A fitting title counts too. */
const LEAST_COVERAGE = 0.5;
/** Shares of the best score: for a further section, and for a further passage in one section. */
const LEAST_FOR_PLACE = 0.55;
const LEAST_FOR_LINE = 0.8;
const LINES_PER_PLACE = 3;
const CANDIDATES = 300;
const SHORTEST_MISSPELT = 7;

const pairsIn = (terms: string[]): string[] => terms.slice(1).map((term, at) => `${terms[at]} ${term}`);
const firstCell = (row = ''): string => row.split('|').find((cell) => cell.trim()) ?? '';

/** The share of the question that some of its words make up. */
function shareOf(words: Word[], has: (word: Word) => boolean): number {
  const weigh = (some: Word[]): number => some.reduce((sum, { rarity }) => sum + rarity, 0);
  return weigh(words.filter(has)) / weigh(words);
}

function titleFit(title: string, words: Word[]): number {
  const terms = termsOf(title).filter((term) => !/^\d+$/.test(term));
  const asked = terms.filter((term) => words.some((word) => word.term === term));
  return asked.length && (asked.length / terms.length) * shareOf(words, ({ term }) => asked.includes(term));
}

/** `vocabulary` gathers each word with its term, which also saves stemming it again. */
function newIndex(vocabulary: Map<string, string>): MiniSearch {
  return new MiniSearch({
    fields: ['heading', 'above', 'text'],
    tokenize: wordsOf,
    processTerm: (word) => vocabulary.get(word) ?? vocabulary.set(word, termOf(word)).get(word),
    searchOptions: {
      tokenize: (terms) => terms.split(' '),
      processTerm: (term) => term,
      boost: { above: 0.4 },
      // With the usual b, a row of three words would beat any paragraph.
      bm25: { k: 1.2, b: 0.4, d: 0.5 },
    },
  });
}

/** Scores up to 1, by id. MiniSearch rewards each matched word alike; here a rare one counts for more. */
function match(index: MiniSearch, words: Word[]): Map<number, number> {
  const scores = index
    .search(words.map(({ term }) => term).join(' '))
    .map(({ id, score, queryTerms }): [number, number] => [
      id,
      (score / queryTerms.length) * shareOf(words, ({ term }) => queryTerms.includes(term)),
    ])
    .sort((a, b) => b[1] - a[1]);
  return new Map(scores.map(([id, score]) => [id, score / (scores[0]?.[1] ?? 1)]));
}

/** Ranks passages by BM25, each with the help of its headings and of the section around it. */
export class PassageIndex {
  private readonly entries: Entry[] = [];
  private readonly vocabulary = new Map<string, string>();
  private readonly passages = newIndex(this.vocabulary);
  private readonly sections = newIndex(this.vocabulary);

  add(path: string, { passages, lines }: Document): void {
    const bySection = new Map<number, Passage[]>();
    for (const passage of passages)
      if (!bySection.get(passage.section)?.push(passage)) bySection.set(passage.section, [passage]);
    for (const members of bySection.values()) {
      const section = this.sections.documentCount;
      const headings = members[0]?.headings ?? [];
      const heading = headings.at(-1) ?? '';
      const above = [path.replace(/\.\w+$/, ''), ...headings.slice(0, -1)].join(' ');
      const texts = members.map((passage, at) => {
        // A row means little without the name of its first column. A link's address is no part of what is said.
        const columns = passage.header ? lines[passage.header[0] - 1] : '';
        const text = `${firstCell(columns)} ${passage.text.replace(/\]\([^()\s]*\)/g, ']')}`;
        const id = this.entries.push({ path, passage, text, section, opensSection: at === 0 }) - 1;
        this.passages.add({ id, heading, above: `${above} ${columns}`, text });
        return text;
      });
      this.sections.add({ id: section, heading, above, text: texts.join('\n') });
    }
  }

  search(question: string, limit: number, leastCoverage = LEAST_COVERAGE): Ranking {
    const words = [...new Set(wordsOf(question))].map((word) => this.lookUp(word));
    const unknown_words = words.filter(({ sections }) => sections.size === 0).map(({ word }) => word);
    const implied = impliedBy(question).map((word) => this.lookUp(word));
    const scored = this.score(
      words,
      [...words, ...implied.filter(({ sections }) => sections.size > 0)],
      leastCoverage,
    );
    const places = new Map<number, Place>();
    for (const { path, passage, section, score: raw } of scored) {
      const score = Math.round((raw / (scored[0]?.score ?? 1)) * 100) / 100;
      const place = places.get(section);
      if (!place && places.size < limit && score >= LEAST_FOR_PLACE)
        places.set(section, {
          path,
          heading: passage.headings.join(' › '),
          lines: [passage.lines[0]],
          score,
        });
      else if (place && place.lines.length < LINES_PER_PLACE && score >= place.score * LEAST_FOR_LINE)
        place.lines.push(passage.lines[0]);
    }
    return { places: [...places.values()], unknown_words };
  }

  /** A long word that no document has is taken for a slip of the keyboard, if a near one is there. */
  private lookUp(word: string): Word {
    const typed = termOf(word);
    const isSlip = word.length >= SHORTEST_MISSPELT && this.sections.search(typed).length === 0;
    const near = isSlip ? [...this.vocabulary].find(([known]) => distance(known, word) === 1) : undefined;
    const term = near?.[1] ?? typed;
    const sections = new Set(this.sections.search(term).map(({ id }) => id as number));
    return { word, term, sections, rarity: Math.log(1 + this.sections.documentCount / (sections.size + 1)) };
  }

  /** Best first. `asked` are the question's own words, and `words` also those that it implies. */
  private score(asked: Word[], words: Word[], leastCoverage: number): (Entry & { score: number })[] {
    const around = match(this.sections, words);
    const phrases = pairsIn(asked.map(({ term }) => term));
    return [...match(this.passages, words)]
      .slice(0, CANDIDATES)
      .flatMap(([id, own]) => {
        const entry = this.entries[id] as Entry;
        const { passage, section } = entry;
        const heading = passage.headings.at(-1) ?? '';
        const cell = passage.header ? firstCell(passage.text) : '';
        const title = Math.max(titleFit(heading, words), titleFit(cell, words));
        if (shareOf(asked, ({ sections }) => sections.has(section)) + title < leastCoverage) return [];
        const said = new Set(pairsIn(termsOf(entry.text)));
        const score =
          own +
          WEIGHT.section * (around.get(section) ?? 0) +
          WEIGHT.title * title +
          (WEIGHT.phrase * phrases.filter((pair) => said.has(pair)).length) / Math.max(1, phrases.length) +
          WEIGHT.opening * Number(entry.opensSection);
        return { ...entry, score: SIGNPOST.test(passage.text) ? score * SIGNPOST_SHARE : score };
      })
      .sort((a, b) => b.score - a.score);
  }
}

// Ranks an index's passages by a question's words and by its meaning together.
import { TABLE_RULE } from './blocks';
import type { IndexDatabase } from './database';
import { type Passage, wholeText } from './passages';
import { impliedBy, termOf, termsOf, wordsOf } from './terms';
import { nameOf } from './update';
import { type Hidden, type Meaning, isVisible, similarities } from './vectors';

export interface Ranked extends Passage {
  path: string;
  version: string;
  /** The lines that have most of the question's words. */
  lines: number[];
  /** From 0 to 1, the best being 1. */
  score: number;
  /** It has enough of the question's words to be an answer by those alone. */
  fits: boolean;
}

export interface Ranking {
  passages: Ranked[];
  /** The question's words that no document has. */
  unknown_words: string[];
}

/** A word of the question. */
interface Word {
  word: string;
  term: string;
  passages: number;
  rarity: number;
}

/** What each sign adds to a passage's BM25 score, which runs up to 1. */
const WEIGHT = {
  /** Its heading, or a row's first cell, names what is asked about and little else. */
  title: 0.6,
  /** Words stand side by side as they do in the question. */
  phrase: 0.3,
  /** Its nearness in meaning, from 0 for the farthest candidate to 1 for the nearest. */
  meaning: 1,
};
/** A row or item that begins with a link is most often an entry in a table of contents. */
const SIGNPOST = /^\s*([|*-]|\d+\.)\s*\[[^\]]*\]\(/;
const SIGNPOST_SHARE = 0.6;
/** The share of the question's words, weighed by their rarity, that fits. A fitting title counts too. */
const LEAST_COVERAGE = 0.5;
const LEAST_FOR_LINE = 0.8;
const MOST_LINES = 3;
const CANDIDATES = 50;
const MOST_WORDS = 40;
const MISSPELT = /^[a-z]{7,20}$/;

/** Few passages are hidden, so listing those costs less than looking up each one that matches. */
const SHOWN = `+words.rowid NOT IN (SELECT id FROM passages WHERE document IN (SELECT value FROM json_each(?2)))`;
const MATCHING = `FROM words WHERE words MATCH ?1 AND ${SHOWN}`;
/** A term has only letters and digits, so it cannot end its quotation. */
const anyOf = (terms: string[]): string => terms.map((term) => `"${term}"`).join(' OR ');
const pairsIn = (terms: string[]): string[] => terms.slice(1).map((term, at) => `${terms[at]} ${term}`);
const firstCell = (row: string): string => /^\|([^|]*)/.exec(row)?.[1] ?? '';

/** The share of the question that these terms make up. */
function shareOf(words: Word[], terms: string[]): number {
  const weigh = (some: Word[]): number => some.reduce((sum, { rarity }) => sum + rarity, 0);
  return weigh(words.filter(({ term }) => terms.includes(term))) / (weigh(words) || 1);
}

function titleFit(title: string, words: Word[]): number {
  const terms = termsOf(title).filter((term) => !/^\d+$/.test(term));
  const asked = terms.filter((term) => words.some((word) => word.term === term));
  return asked.length && (asked.length / terms.length) * shareOf(words, asked);
}

/** The terms of all words that are one slip of the keyboard away. */
function slipsOf(word: string): string[] {
  const slips = Array.from({ length: word.length + 1 }, (_, at) => {
    const [head, tail] = [word.slice(0, at), word.slice(at)];
    const typed = Array.from('abcdefghijklmnopqrstuvwxyz', (letter) => head + letter);
    return [head + tail.slice(1), ...typed.flatMap((start) => [start + tail, start + tail.slice(1)])];
  });
  return [...new Set(slips.flat().map(termOf))];
}

/** The first of these terms that a passage has. */
function firstKnown(database: IndexDatabase, hidden: Hidden, terms: string[]): string | undefined {
  return database.column<string>(
    `SELECT term.value FROM json_each(?1) AS term
     WHERE EXISTS (SELECT 1 FROM words WHERE words MATCH '"' || term.value || '"' AND ${SHOWN}) ORDER BY term.key LIMIT 1`,
    JSON.stringify(terms),
    hidden,
  )[0];
}

function lookUp(database: IndexDatabase, hidden: Hidden, question: string, mendsSlips: boolean): Word[] {
  const all = database.remember('passages', [hidden], () =>
    database.number(`SELECT count(*) FROM passages WHERE document ${isVisible('?')}`, hidden),
  );
  const count = (term: string): number =>
    database.number(`SELECT count(*) ${MATCHING}`, anyOf([term]), hidden);
  return [...new Set(wordsOf(question))].slice(0, MOST_WORDS).map((word) => {
    const typed = termOf(word);
    const known = count(typed);
    const near =
      known === 0 && mendsSlips && MISSPELT.test(word)
        ? firstKnown(database, hidden, slipsOf(word))
        : undefined;
    const passages = near ? count(near) : known;
    return { word, term: near ?? typed, passages, rarity: Math.log(1 + all / (passages + 1)) };
  });
}

/** BM25 scores up to 1, by passage. */
function matches(database: IndexDatabase, hidden: Hidden, words: Word[]): Map<number, number> {
  const terms = words.filter(({ passages }) => passages > 0).map(({ term }) => term);
  if (terms.length === 0) return new Map();
  const rows = database.all<{ id: number; score: number }>(
    `SELECT rowid AS id, bm25(words, 1.5, 0.4, 1) AS score ${MATCHING} ORDER BY score LIMIT ${CANDIDATES}`,
    anyOf(terms),
    hidden,
  );
  return new Map(rows.map(({ id, score }) => [id, score / (rows[0]?.score || 1)]));
}

/** Best first. A row means little without the name of its first column, and a header is no answer. */
function linesOf({ text, line, columns }: Passage, words: Word[]) {
  let header = columns;
  const lines = text.split('\n').map((one, at, all) => {
    const isHeader = TABLE_RULE.test(all[at + 1] ?? '');
    if (isHeader || one === '') header = one;
    const named = one.startsWith('|') ? firstCell(header) : '';
    const cell = isHeader ? 0 : titleFit(firstCell(one), words);
    const score = isHeader ? 0 : shareOf(words, termsOf(`${named} ${one}`)) + WEIGHT.title * cell;
    return { line: line + at, cell, score, isSignpost: SIGNPOST.test(one) };
  });
  return lines.sort((a, b) => b.score - a.score);
}

/** How well a passage's words answer. `bm25` is its own score. */
function byWords(path: string, passage: Passage, bm25: number, asked: Word[], words: Word[]) {
  const { headings, line } = passage;
  const said = termsOf(`${nameOf(path)} ${headings.join(' ')} ${wholeText(passage)}`);
  const lines = linesOf(passage, words);
  const [best] = lines;
  const title = Math.max(titleFit(headings.at(-1) ?? '', words), best?.cell ?? 0);
  const [phrases, pairs] = [pairsIn(asked.map(({ term }) => term)), new Set(pairsIn(said))];
  const phrase = phrases.filter((pair) => pairs.has(pair)).length / Math.max(1, phrases.length);
  const coverage = shareOf(asked, said);
  // A word or two in common say little, and must not outweigh the meaning.
  const score = (bm25 + WEIGHT.title * title + WEIGHT.phrase * phrase) * coverage;
  const good = lines.filter((one) => one.score > 0 && one.score >= (best?.score ?? 0) * LEAST_FOR_LINE);
  return {
    score: best?.isSignpost ? score * SIGNPOST_SHARE : score,
    fits: coverage + title >= LEAST_COVERAGE,
    lines: good.length > 0 ? good.slice(0, MOST_LINES).map((one) => one.line) : [line],
  };
}

/** Best first. */
export function rank(database: IndexDatabase, hidden: Hidden, question: string, meaning?: Meaning): Ranking {
  // With a meaning to go by, a word that no document has is more likely a synonym than a slip.
  const asked = lookUp(database, hidden, question, !meaning);
  const implied = lookUp(database, hidden, impliedBy(question).join(' '), false);
  const words = [...asked, ...implied.filter(({ passages }) => passages > 0)];
  const matched = matches(database, hidden, words);
  const near = meaning
    ? similarities(database, hidden, meaning, CANDIDATES, [...matched.keys()])
    : new Map<number, number>();
  // Each model has a scale of its own.
  const cosines = [...near.values()].sort((a, b) => b - a).slice(0, CANDIDATES);
  const [nearest = 0, farthest = 0] = [cosines[0], cosines.at(-1)];
  const rows = database.all<{ id: number; path: string; version: string; json: string }>(
    `SELECT passages.id, path, version, json FROM passages JOIN texts ON passage = passages.id
     JOIN documents ON documents.id = document WHERE passages.id IN (SELECT value FROM json_each(?)) ORDER BY path, passage`,
    JSON.stringify([...matched.keys(), ...near.keys()]),
  );
  const scored = rows.map(({ id, path, version, json }): Ranked => {
    const passage = JSON.parse(json) as Passage;
    const found = byWords(path, passage, matched.get(id) ?? 0, asked, words);
    const cosine = near.get(id);
    // One that has no vector yet is taken to be as near as its words are.
    const nearness =
      cosine === undefined
        ? Math.min(1, found.score)
        : Math.max(0, nearest > farthest ? (cosine - farthest) / (nearest - farthest) : 1);
    return { ...passage, ...found, path, version, score: found.score + WEIGHT.meaning * nearness };
  });
  scored.sort((a, b) => b.score - a.score);
  const best = scored[0]?.score ?? 1;
  return {
    passages: scored
      .filter(({ score }) => score > 0)
      .map((one) => ({ ...one, score: Math.round((one.score / best) * 100) / 100 })),
    unknown_words: asked.filter(({ passages }) => passages === 0).map(({ word }) => word),
  };
}

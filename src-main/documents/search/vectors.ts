// The passages' vectors. Each part is stored as one byte, which changes a cosine by about a thousandth.
import type { IndexDatabase } from './database';
import { meaningOf } from './update';

/** A list of document ids as JSON, for `NOT IN`. */
export type Hidden = string;
export const isVisible = (parameter: string): string => `NOT IN (SELECT value FROM json_each(${parameter}))`;

const LACKING = `FROM passages WHERE embeds AND document ${isVisible('?1')}
  AND NOT EXISTS (SELECT 1 FROM vectors WHERE passage = passages.id AND model = ?2)`;

export interface Lacking {
  count: number;
  total: number;
  next: { id: number; text: string }[];
}

export function quantised(vector: number[]): Uint8Array {
  const scale = 127 / (Math.max(...vector.map(Math.abs)) || 1);
  return new Uint8Array(Int8Array.from(vector, (part) => Math.round(part * scale)).buffer);
}

/** The newest come first, so that a file which has just changed does not wait for a whole folder. */
export function lacking(database: IndexDatabase, hidden: Hidden, model: string, most: number): Lacking {
  const count = database.remember('lacking', [hidden, model], () =>
    database.number(`SELECT count(*) ${LACKING}`, hidden, model),
  );
  if (count === 0) return { count, total: 0, next: [] };
  const rows = database.all<{ id: number; path: string; json: string }>(
    `SELECT passage AS id, path, json FROM (SELECT id, document ${LACKING} ORDER BY id DESC LIMIT ?3) AS chosen
     JOIN texts ON passage = chosen.id JOIN documents ON documents.id = document ORDER BY passage DESC`,
    hidden,
    model,
    most,
  );
  return {
    count,
    total: database.number(
      `SELECT count(*) FROM passages WHERE embeds AND document ${isVisible('?')}`,
      hidden,
    ),
    next: rows.map(({ id, path, json }) => ({ id, text: meaningOf(path, JSON.parse(json)) })),
  };
}

export function storeVectors(
  database: IndexDatabase,
  model: string,
  vectors: [id: number, number[]][],
): void {
  database.transaction(() => {
    for (const [id, vector] of vectors)
      database.run(
        'INSERT OR REPLACE INTO vectors SELECT NULL, id, ?, document, ? FROM passages WHERE id = ?',
        model,
        quantised(vector),
        id,
      );
  });
}

export interface Meaning {
  model: string;
  vector: number[];
}

const SIMILARITY = `SELECT passage AS id, 1 - vec_distance_cosine(vec_int8(vector), vec_int8(?1)) AS similarity
  FROM vectors WHERE model = ?2 AND length(vector) = length(?1)`;

/** The cosines of the `most` nearest passages, and of the `others` too. */
export function similarities(
  database: IndexDatabase,
  hidden: Hidden,
  { model, vector }: Meaning,
  most: number,
  others: number[],
): Map<number, number> {
  const ask = (sql: string, ...values: (string | number)[]) =>
    database.all<{ id: number; similarity: number | null }>(sql, quantised(vector), model, ...values);
  const rows = [
    ...ask(`${SIMILARITY} AND document ${isVisible('?3')} ORDER BY similarity DESC LIMIT ?4`, hidden, most),
    ...ask(`${SIMILARITY} AND passage IN (SELECT value FROM json_each(?3))`, JSON.stringify(others)),
  ];
  return new Map(rows.map(({ id, similarity }) => [id, similarity ?? 0]));
}

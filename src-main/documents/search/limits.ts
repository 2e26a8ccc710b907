const GIB = 2 ** 30;

export const INDEX_LIMITS = {
  documents: 50_000,
  /** Of one file's text. */
  fileChars: 5_000_000,
  /** The passages of a sheet or a CSV file that get a vector. All are found by their words. */
  embeddedOfSheet: 20,
  indexBytes: GIB,
  /** Of all indexes together. Past it, those that were used longest ago are deleted. */
  allBytes: 2 * GIB,
  unusedDays: 60,
};

/** The message of a job that found the index damaged, and deleted it. */
export const INDEX_DAMAGED = 'The search index was damaged, and is made again at the next search.';

// The place in a document that a citation names, with the text around it, for the user's own eyes.
import { plainPlace } from '../../domain/citations/syntax';
import type { CitedPlace } from '../../protocol/views/search-index';
import type { Bounds } from '../../workspace/bounds';
import { Reader } from '../../workspace/reader';
import { readBlocks } from './blocks';
import { passagesOf, wholeText } from './passages';
import { termsOf } from './terms';

/** The passages that are shown on each side. */
const AROUND = 25;

export interface Cited {
  bounds: Bounds;
  path: string;
  place: string;
  /** The sentence that cites it, which tells the passages of one place apart. */
  claim: string;
}

export async function showCited({ bounds, path: given, place, claim }: Cited): Promise<CitedPlace> {
  const { path, bytes } = await new Reader(bounds).bytes(given);
  const document = await readBlocks(bytes, path);
  const passages = [...passagesOf(document)];
  const wanted = new Set(termsOf(claim));
  let [cited, best] = [-1, -1];
  for (const [at, passage] of passages.entries()) {
    if (place && plainPlace(passage.place) !== plainPlace(place)) continue;
    const shared = new Set(termsOf(wholeText(passage)).filter((term) => wanted.has(term))).size;
    if (shared > best) [cited, best] = [at, shared];
  }
  const from = Math.max(0, cited - AROUND);
  const shown = passages.slice(from, Math.max(0, cited) + AROUND + 1);
  return {
    path,
    verbatim: document.format === 'plain',
    passages: shown.map((one) => ({ place: one.place, text: wholeText(one) })),
    cited: cited < 0 ? undefined : cited - from,
    is_part: shown.length < passages.length,
  };
}

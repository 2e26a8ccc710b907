// `workspace.passages`: a search of the folder's index, under the guards of one call.
import { basename, isAbsolute, resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import type { FolderSearch, Indexing } from '../../documents/search/folder-search';
import { wholeText } from '../../documents/search/passages';
import { cite } from '../../domain/citations/syntax';
import { describeIndexing } from '../../domain/words/search-index';
import type { Bounds } from '../../workspace/bounds';
import type { Reader } from '../../workspace/reader';
import type { FoundPassages } from '../api';
import type { SkillCall } from '../runner';

/** Work that is over sooner shows no progress. */
const PROGRESS_MS = 1000;
/** Each list of a large folder ends up as garbage, of which V8 would let tens of megabytes pile up. */
const COLLECT_SOONER = '--optimize-for-size --heap-growing-percent=20';

export interface PassageSearch {
  search: FolderSearch;
  bounds: Bounds;
  reader: Reader;
  call: SkillCall;
  signal: AbortSignal;
}

/** A line at each tenth, since a log cannot draw one over the last. */
function progressOf({ commands }: SkillCall): Indexing['onProgress'] {
  const began = performance.now();
  let shown = '';
  return (progress) => {
    const mark = `${progress.stage} ${Math.floor((10 * progress.done) / progress.total)}`;
    if (mark === shown || performance.now() - began < PROGRESS_MS) return;
    shown = mark;
    commands?.onOutput?.(`${describeIndexing(progress)}\n`);
  };
}

export async function findPassages(
  { search, bounds, reader, call, signal }: PassageSearch,
  question: string,
  most: number,
): Promise<FoundPassages> {
  setFlagsFromString(COLLECT_SOONER);
  const rules = reader.localOnly;
  // It is asked whatever the question, so that the answer cannot show whether such a file matches.
  const localOnly: Indexing['localOnly'] =
    rules &&
    (async (all) => {
      const paths = all.filter((path) => rules.covers(resolve(bounds.root, path)));
      return { paths, allowed: paths[0] === undefined || !(await rules.whyNot(paths[0])) };
    });
  const indexing = {
    bounds,
    embedder: await call.embedder?.(),
    localOnly,
    onProgress: progressOf(call),
    signal,
  };
  for (let isLastTry = false; ; isLastTry = true) {
    const { passages, ...found } = await search.search(indexing, question, most);
    // Whatever the index holds, a passage is given only if this call can read the very version that it is from.
    const versions = new Map<string, string | undefined>();
    for (const path of new Set(passages.map((passage) => passage.path)))
      versions.set(path, (await reader.bytes(path).catch(() => undefined))?.version);
    const current = passages.filter(({ path, version }) => versions.get(path) === version);
    if (current.length < passages.length && !isLastTry) continue;
    return {
      ...found,
      passages: current.map(({ path, place, headings, lines, score, fits, ...passage }) => ({
        path,
        place,
        // An attached file can be read by its name alone.
        citation: cite({ path: isAbsolute(path) ? basename(path) : path, place }),
        headings,
        lines,
        text: wholeText(passage),
        score,
        fits,
      })),
    };
  }
}

import type { IndexProgress } from '../../protocol/views/search-index';

const figure = (count: number): string => count.toLocaleString('en');

export function describeIndexing({ stage, done, total }: IndexProgress): string {
  const count = `${figure(done)} of ${figure(total)}`;
  return stage === 'words' ? `Indexing words: ${count} files` : `Indexing meaning: ${count} passages`;
}

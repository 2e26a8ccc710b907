import type { IndexProgress } from '../../protocol/views/search-index';
import { figure } from './figures';

export function describeIndexing({ stage, done, total }: IndexProgress): string {
  return stage === 'words'
    ? `Indexing words: ${figure(done)} of ${figure(total)} files`
    : `Indexing meaning: ${Math.floor((100 * done) / total)}%`;
}

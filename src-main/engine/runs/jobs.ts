// What views read of stored runs: the chat its excerpts, and the timeline its rows.
import { join } from 'node:path';
import { OutlineQueries } from '../../trace/outlines';
import type { Jobs, ThreadParts } from '../threads';

export function jobs({ home, journal }: ThreadParts) {
  const outlines = new OutlineQueries(journal(), join(home, 'outlines'));
  void outlines.sweep().catch(() => undefined);
  return {
    rows: outlines.rows.bind(outlines),
    excerpt: outlines.excerpt.bind(outlines),
    detail: outlines.detail.bind(outlines),
    diagnose: outlines.diagnose.bind(outlines),
    search: outlines.search.bind(outlines),
    follow: outlines.follow.bind(outlines),
    sweep: () => outlines.sweep(),
    close: () => outlines.settled(),
  };
}

export type OutlineJobs = Pick<Jobs<typeof jobs>, 'ask'>;

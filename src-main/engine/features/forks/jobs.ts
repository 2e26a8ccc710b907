import { setImmediate as breathe } from 'node:timers/promises';
import { pagesOf } from '../../../journal/reader';
import type { EventSource } from '../../../protocol/events/event-source';
import type { RunEvent, RunSummary } from '../../../protocol/events/events';
import type { ThreadParts } from '../../threads';
import { type Recorded, compareRuns } from './compare';
import { previewFork } from './preview';

async function recorded(source: EventSource, run: RunSummary): Promise<Recorded> {
  const events: RunEvent[] = [];
  for (const page of pagesOf(source, run)) {
    events.push(...page);
    await breathe();
  }
  return { run, events };
}

export const jobs = ({ journal }: ThreadParts) => ({
  compare: async ({ a, b }: { a: RunSummary; b: RunSummary }) =>
    compareRuns(await recorded(journal(), a), await recorded(journal(), b)),
  preview: async ({ run, seq }: { run: RunSummary; seq: number }) =>
    previewFork((await recorded(journal(), run)).events, seq),
});

// Answers questions about runs from their outlines. It runs in a worker thread, and yields during long work so that none holds up the rest.
import { setImmediate as breathe } from 'node:timers/promises';
import { fail } from '../domain/problem';
import type { EventSource, StoredRun } from '../protocol/events/event-source';
import {
  type Diagnosis,
  type Excerpt,
  type ExcerptQuery,
  type Hit,
  type Hits,
  type RowDetail,
  type RowWindow,
  type RowsQuery,
  type SearchTextQuery,
  TRACE_MAX,
} from '../protocol/views/trace';
import { detailOf } from './detail';
import { diagnose } from './diagnose';
import { excerptOf } from './excerpt';
import { addEvent } from './fold';
import { Outline } from './outline';
import { OutlineFiles } from './outline-files';
import { rowWindow } from './rows';
import { matchesIn, rowsWith } from './search';
import { Trace } from './trace';

const EVENTS_PER_SLICE = 1000;
/** Outlines in memory, beside the one in use. */
const CACHED = { runs: 64, events: 1_000_000 };

interface CachedRun {
  run: StoredRun;
  trace: Trace;
  /** How many events its saved outline has. */
  saved: number;
  /** Catching up and saving take turns. */
  work: Promise<void>;
}

export class OutlineQueries {
  /** The one used last is last. */
  private readonly cache = new Map<string, CachedRun>();
  private readonly files: OutlineFiles;

  constructor(
    private readonly source: EventSource,
    folder: string,
  ) {
    this.files = new OutlineFiles(folder, source);
  }

  async rows(query: RowsQuery): Promise<RowWindow> {
    const trace = await this.open(query.run_id);
    const text = query.filter.text?.trim();
    return rowWindow(trace, query, text ? await rowsWith(trace, text) : undefined);
  }

  async excerpt(query: ExcerptQuery): Promise<Excerpt> {
    return excerptOf(await this.open(query.run_id), query);
  }

  async detail({ run_id, seq }: { run_id: string; seq: number }): Promise<RowDetail> {
    return detailOf(await this.open(run_id), seq);
  }

  async diagnose({ run_id }: { run_id: string }): Promise<Diagnosis> {
    return diagnose(await this.open(run_id));
  }

  async search({ text, run_id, limit }: SearchTextQuery): Promise<Omit<Hits, 'runs'>> {
    const hits: Hit[] = [];
    for (const run of run_id === undefined ? this.source.runs() : [this.stored(run_id)]) {
      const rows = new Set<number>();
      let trace: Trace | undefined;
      for await (const match of matchesIn(this.source, run.id, [0, run.last_seq], text)) {
        trace ??= await this.open(run.run_id);
        const seq = trace.outline.get('row', match.seq);
        if (rows.has(seq) || !trace.outline.isRow(seq)) continue;
        if (hits.length === limit) return { hits, more: true };
        rows.add(seq);
        const { kind, from, to, act, plain } = trace.row(seq);
        const { nameOf } = trace;
        const route = [from, to].flatMap((id) => (id ? nameOf(id) : []));
        hits.push({ run_id: run.run_id, seq, kind, from, to, act, plain, route, around: match.around });
      }
    }
    return { hits, more: false };
  }

  /** Keeps up with a run that nobody may be looking at yet. */
  async follow({ run_id }: { run_id: string }): Promise<void> {
    await this.open(run_id);
  }

  /** Lets go of all that it has of deleted runs. */
  async sweep(): Promise<void> {
    await this.settled();
    for (const runId of this.cache.keys()) if (!this.source.run(runId)) this.cache.delete(runId);
    await this.files.sweep();
  }

  async settled(): Promise<void> {
    await Promise.all([...this.cache.values()].map(({ work }) => work));
  }

  private stored(runId: string): StoredRun {
    return (
      this.source.run(runId) ?? fail('not_found', `There is no run "${runId}".`, { command: 'muster runs' })
    );
  }

  /** The run's trace, with every event that was stored when this was called. */
  private async open(runId: string): Promise<Trace> {
    const run = this.stored(runId);
    const known = this.cache.get(runId);
    const cached = known?.run.id === run.id && known.run.last_seq <= run.last_seq ? known : this.unread(run);
    cached.run = run;
    this.cache.delete(runId);
    this.makeRoom();
    this.cache.set(runId, cached);
    const caughtUp = cached.work.then(() => this.catchUp(cached, run));
    cached.work = caughtUp.then(
      () => breathe().then(() => this.saveIfWorthIt(cached)),
      () => undefined,
    );
    await caughtUp;
    return cached.trace;
  }

  private unread(run: StoredRun): CachedRun {
    return { run, trace: new Trace(new Outline(), this.source, run.id), saved: 0, work: Promise.resolve() };
  }

  private async catchUp(cached: CachedRun, run: StoredRun): Promise<void> {
    const saved =
      cached.trace.outline.length === 0 &&
      run.last_seq >= TRACE_MAX.unsavedEvents &&
      (await this.files.load(run));
    if (saved) Object.assign(cached, { trace: new Trace(saved, this.source, run.id), saved: saved.length });
    const { outline } = cached.trace;
    while (outline.length < run.last_seq) {
      const upTo = Math.min(outline.length + EVENTS_PER_SLICE, run.last_seq);
      for (const event of this.source.events(run.id, outline.length, upTo)) addEvent(outline, event);
      if (outline.length < upTo)
        fail('journal_damaged', `Event ${outline.length + 1} of run ${run.run_id} is missing.`, {
          command: 'muster repair',
        });
      if (upTo < run.last_seq) await breathe();
    }
  }

  /** At the run's end, and on the way each time that it has grown by a tenth, so that saving costs little an event. */
  private async saveIfWorthIt(cached: CachedRun): Promise<void> {
    const { outline } = cached.trace;
    const { length } = outline;
    const hasEnded = outline.word('type', length) === 'run_finished';
    const due = hasEnded
      ? cached.saved + 1
      : cached.saved + Math.max(TRACE_MAX.unsavedEvents, cached.saved / 10);
    if (length < Math.max(TRACE_MAX.unsavedEvents, due)) return;
    cached.saved = length;
    await this.files.save(cached.run, outline);
  }

  private makeRoom(): void {
    let events = [...this.cache.values()].reduce((sum, { trace }) => sum + trace.outline.length, 0);
    for (const [runId, { trace }] of this.cache) {
      if (this.cache.size <= CACHED.runs && events <= CACHED.events) return;
      events -= trace.outline.length;
      this.cache.delete(runId);
    }
  }
}

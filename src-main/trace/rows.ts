// Which rows a view has, and one window of them.
import type { RowWindow, RowsQuery, TraceFilter, TraceRow } from '../protocol/views/trace';
import { criticalPath } from './critical-path';
import { Flag, Kind, type Outline, remembered } from './outline';
import type { Trace } from './trace';

/** `matches` are the rows that hold the filter's text, if it has any. */
function passing(outline: Outline, filter: TraceFilter, matches: Set<number> | undefined): number[] {
  const numbers = (words: string[] = []): Set<number> => new Set(words.map((word) => outline.numberOf(word)));
  const [agents, acts] = [numbers(filter.agents), numbers(filter.performatives)];
  const conversation = filter.conversation && (outline.data.ids.conversations.get(filter.conversation) ?? -1);
  const isMessage = (seq: number): boolean =>
    outline.kind(seq) === Kind.task || outline.kind(seq) === Kind.message;
  return outline.where(
    (seq) =>
      outline.isRow(seq) &&
      (agents.size === 0 || agents.has(outline.get('from', seq)) || agents.has(outline.get('to', seq))) &&
      (acts.size === 0 || (isMessage(seq) && acts.has(outline.get('name', seq)))) &&
      (!conversation || outline.get('conversation', seq) === conversation) &&
      !(filter.without_acknowledgements && outline.isAcceptance(seq)) &&
      (!filter.failed || outline.has(seq, Flag.failed)) &&
      (!matches || matches.has(seq)),
  );
}

/** The spans of these rows and all that they lie within, each before its children. */
function asTree(outline: Outline, rows: number[], folded: Set<number>): number[] {
  const shown = new Uint8Array(outline.length + 1);
  for (const row of rows)
    for (let span = outline.spanOf(row); span && !shown[span]; span = outline.get('parent', span))
      shown[span] = 1;
  const { lastChild, previousSibling } = outline.data.columns;
  const order: number[] = [];
  const pending = [0];
  for (let span = pending.pop(); span !== undefined; span = pending.pop()) {
    if (span) order.push(span);
    if (folded.has(span)) continue;
    for (let child = lastChild[span]; child; child = previousSibling[child])
      if (shown[child]) pending.push(child);
  }
  return order;
}

function lanesOf(outline: Outline, rows: number[]): string[] {
  const { from, to } = outline.data.columns;
  const lanes = new Set<number | undefined>();
  for (const row of rows) lanes.add(from[row]).add(to[row]);
  return [...lanes].flatMap((lane) => outline.data.words[lane ?? 0] || []);
}

/** Walks the run once up to the last of the rows, which are in order, counting each agent's open tasks. */
function addBusy(outline: Outline, rows: TraceRow[]): void {
  const { to, task, end } = outline.data.columns;
  const open = new Int32Array(outline.data.words.length);
  const busy = (): string[] => outline.data.words.filter((_, word) => open[word]);
  let seq = 1;
  const advance = (upTo: number): void => {
    for (; seq <= upTo; seq++) {
      const request = task[seq] ?? 0;
      const agent = to[request] ?? 0;
      if (request === seq || end[request] === seq)
        open[agent] = (open[agent] ?? 0) + (request === seq ? 1 : -1);
    }
  };
  for (const row of rows) {
    advance(row.seq - 1);
    const before = busy();
    advance(row.seq);
    row.busy = { before, after: busy() };
  }
}

function addTree(outline: Outline, rows: TraceRow[]): void {
  const { spans } = criticalPath(outline);
  for (const row of rows) {
    let depth = 0;
    for (let above = outline.get('parent', row.seq); above; above = outline.get('parent', above)) depth += 1;
    let child = outline.get('lastChild', row.seq);
    while (child && !outline.isRow(child)) child = outline.get('previousSibling', child);
    row.tree = { depth, parent: child !== 0, critical: spans.has(row.seq) };
  }
}

function find(outline: Outline, order: number[], seq: number, inTree: boolean): RowWindow['found'] {
  const wanted = inTree ? outline.spanOf(seq) : outline.get('row', seq);
  let index = order.indexOf(wanted);
  // Where its row is folded away or filtered out, the nearest task around it is the next best.
  for (let above = wanted; inTree && index < 0 && above; index = order.indexOf(above))
    above = outline.get('parent', above);
  if (!inTree && index < 0) index = order.findLastIndex((row) => row <= seq);
  const row = order[index];
  return row === undefined ? null : { index, seq: row, exact: row === wanted };
}

const layouts = remembered<{ order: number[]; lanes: string[] }>();

export function rowWindow(trace: Trace, query: RowsQuery, matches: Set<number> | undefined): RowWindow {
  const { outline } = trace;
  const { view, filter, folded, limit } = query;
  const { order, lanes } = layouts(outline, JSON.stringify([view, filter, folded, matches?.size]), () => {
    const rows = passing(outline, filter, matches);
    if (view === 'waterfall') return { order: asTree(outline, rows, new Set(folded)), lanes: [] };
    return { order: rows, lanes: view === 'sequence' ? lanesOf(outline, rows) : [] };
  });
  const offset = Math.max(0, Math.min(query.offset ?? Infinity, order.length - limit));
  const rows = order.slice(offset, offset + limit).map((seq) => trace.row(seq));
  if (view === 'sequence') addBusy(outline, rows);
  if (view === 'waterfall') addTree(outline, rows);
  const found = query.find === undefined ? null : find(outline, order, query.find, view === 'waterfall');
  return { total: order.length, offset, rows, lanes, found };
}
